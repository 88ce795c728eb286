import { execFileSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { codeBlocks } from '../support/docs.ts';
import { execute } from '../support/tools.ts';
import { classPath, MAVEN_ENV, maven, QUICK_START } from './jvm.ts';

const archive = (folder) => join(folder, 'programs/target/classes.jsa');

const java = (folder, main, archiveFlag = '-XX:SharedArchiveFile') => [
  ...['java', ...QUICK_START, '-Xmx400m', `${archiveFlag}=${archive(folder)}`],
  ...classPath(join(folder, 'programs/target/programs-1.jar')),
  main,
];

const failed = (code, message = /./) => ({ state: 'failed', code, message });
const completed = (result) => ({ state: 'completed', result });

export default {
  async install({ clone, folder }) {
    const [{ text: command }] = codeBlocks('docs/java.md', 'Quick start');
    await execute(['sh', '-c', command.replace('path/to/leasehold', `"${clone}"`)], {
      cwd: folder,
      env: MAVEN_ENV,
    });
    const programs = join(folder, 'programs');
    rmSync(programs, { recursive: true, force: true });
    cpSync(join(clone, 'test/sdks/java/programs'), programs, { recursive: true });
    await maven(programs, 'compiler:compile', 'jar:jar', 'dependency:copy-dependencies');

    // One run leaves an archive of the classes that it loaded, which shortens every later start.
    const [file, ...args] = java(folder, 'ProducerProgram', '-XX:ArchiveClassesAtExit');
    const calls = [{ queue: 'work', type: 'invoice', payload: {} }];
    execFileSync(file, args, { input: JSON.stringify({ do: 'drain', calls }) });
  },
  workers: ({ folder }) => ({ Java: java(folder, 'WorkerProgram') }),
  receivers: ({ folder }) => ({ Java: java(folder, 'ReceiverProgram') }),
  producers: ({ folder }) => ({ Java: java(folder, 'ProducerProgram') }),
  roundTrips: ({ folder }) => ({ Java: java(folder, 'RoundTrip') }),
  handles: { Java: ['JDBC'] },
  misdeeds: {
    Java: {
      'overflow the stack': failed('StackOverflowError'),
      'ask for too much memory': failed('OutOfMemoryError'),
      'fail to initialise a class': failed('ExceptionInInitializerError'),
      'throw what cannot be shown': failed('Unshowable'),
      'throw causes that loop': failed('IOException', /^round$/),
      'throw a huge message': failed('IllegalStateException', /^longlong/),
      'throw control characters': { state: 'failed', log: /a\\u001b\[2J\\u000ab\\u0000$/ },
      'throw an interrupt of its own': failed('InterruptedException', /unasked/),
      'fail inside a future': failed('wrapped', /^inner$/),
      'fail with bad options': { state: 'failed', message: /^odd$/ },
      'release with a bad delay': failed('invalid_release', /delaySeconds/),
      'leave the interrupt flag set': completed(true),
      'look for an interrupt flag': completed(false),
      'return a getter that throws': failed('invalid_result', /Unshowable/),
      'return a getter that recurses': failed('invalid_result', /StackOverflowError/),
      'return a cycle': failed('invalid_result', /result\[0\]\.again/),
      'return an endless value': failed('invalid_result', /32 MiB/),
      'return a future': failed('invalid_result', /future/),
      'add a child that is refused': failed('invalid_result', /queue/),
      'change its job': failed('UnsupportedOperationException'),
      'keep its job': completed(null),
      'use an earlier job': failed('IllegalStateException', /is not running/),
      'break onOutcome': { state: 'completed', log: /onOutcome throw .*a broken listener/ },
      'leave a thread behind': completed(false),
    },
  },
};
