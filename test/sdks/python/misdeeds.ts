// How the job must end for each of programs/misdeeds.py.
const failed = (code, message = undefined) => ({ state: 'failed', code, message });
const completed = (result) => ({ state: 'completed', result });
const notJson = (message = /JSON/) => failed('invalid_request', message);

export const ANYWHERE = {
  interrupt: failed('KeyboardInterrupt', /by hand/),
  'stop iteration': { state: 'failed', message: /StopIteration/ },
  'cancelled error': failed('CancelledError'),
  unshowable: failed('Unshowable'),
  unfinished: failed('Unfinished'),
  escapes: { ...failed('OSError'), log: /OSError: \\x1b\[2J\\x00/ },
  'huge error': failed('OSError', /^x+/),
  'numeric code': failed('404', /^x$/),
  'odd failure': failed('FailJob'),
  'odd delay': failed('invalid_release', /soon/),
  'odd hold': failed('invalid_release', /hold/),
  'endless delay': { state: 'scheduled' },
  cyclic: notJson(/Circular/),
  deep: notJson(/recursion/),
  'too deep for the service': { state: 'failed', message: /256/ },
  treacherous: failed('KeyboardInterrupt', /from a result/),
  generator: notJson(),
  'native values': completed(['2031-03-04T00:00:00+00:00', '00000000-0000-0000-0000-000000000001', '19.90']),
  'plain metadata': completed(null),
  'odd child': notJson(/not int/),
  'odd child field': notJson(/child/),
  'refused child': notJson(/priority/),
  'odd progress': failed('TypeError', /JSON/),
  'huge checkpoint': failed('kept'),
  'changed job': completed('changed'),
  'kept job': completed(null),
  'late use': failed('RuntimeError', /too late/),
  'stray thread': { ...completed(null), log: /OSError: stray/ },
  pools: completed(6),
  'process pool': completed(6),
  'terminated child': completed(-15),
  'returning fork': completed(['parent', 0]),
  'exiting fork': completed(3),
  'stray exit': { ...completed('ok'), log: /left behind/ },
  'stopped loop': completed('ok'),
  'cancelled itself': failed('CancelledError'),
  // Last, since in a process it swallows the next line that is logged there.
  'broken logger': failed('OSError'),
};

export const IN_A_PROCESS = {
  exit: failed('process_died', /exited with status 7/),
  'out of memory': failed('process_died', /SIGKILL.*memory/),
  segfault: failed('process_died', /SIGSEGV/),
  'closed descriptors': failed('process_died'),
};
