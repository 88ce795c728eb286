import { EventEmitter, once } from 'node:events';
import { runInNewContext } from 'node:vm';
import { FailJob, type Handler, ReleaseJob } from 'leasehold-client';

function raise(thrown: unknown): never {
  throw thrown;
}

function revoked(): object {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  return proxy;
}

function cyclic(fields = {}): never {
  const value: Record<string, unknown> = { ...fields };
  value.self = value;
  return value as never;
}

const withTrap = (value: object, ...names: string[]): object =>
  names.reduce(
    (all, name) => Object.defineProperty(all, name, { get: () => raise(new Error('trapped')) }),
    value,
  );

/** What each must come to is in ../misdeeds.ts. */
export const MISDEEDS: Record<string, Handler> = {
  'object with a bigint': () => raise({ message: 'row missing', id: 1n }),
  'cyclic object': () => raise(cyclic({ table: 'orders' })),
  symbol: () => raise(Symbol('odd')),
  null: () => raise(null),
  'revoked proxy': () => raise(revoked()),
  'getters that throw': () => raise(withTrap(new TypeError('readable'), 'stack', 'code', 'cause')),
  'error of another realm': () => raise(runInNewContext('new RangeError("from afar")')),
  'aggregate error': () => raise(new AggregateError([new Error('first'), 'second'])),
  'numeric code': () => raise(new FailJob('gone', { code: 404 as never })),
  'null options': () => raise(new FailJob('bare', null as never)),
  'cyclic retry delay': () => raise(new FailJob('busy', { retryAfterSeconds: cyclic() })),
  'cyclic release delay': () => raise(new ReleaseJob({ delaySeconds: cyclic() })),
  'thenable that throws': () => withTrap({}, 'then'),
  'revoked result': revoked,
  'cyclic result': () => cyclic(),
  'deep result': () => Array.from({ length: 100_000 }).reduce((inner) => [inner], []),
  'cyclic child': (_, { addChildren }) => addChildren([{ payload: cyclic() }]),
  'null child': (_, { addChildren }) => addChildren([null as never]),
  'late child': (_, { addChildren }) => void setTimeout(() => addChildren([{}])),
  'huge checkpoint': (_, { checkpoint }) => checkpoint('x'.repeat(2 ** 25)),
  async 'changed job'(job, { checkpoint }) {
    withTrap(job, 'leaseToken', 'leaseSeconds', 'timeoutAt', 'cost');
    await checkpoint(1);
    return 'ok';
  },
  async 'stray rejection'(_, { signal }) {
    void Promise.reject(new Error('nobody awaits this'));
    await once(signal, 'abort');
    return 'ok';
  },
  'timer that throws': (_, { signal }) => {
    setTimeout(() => raise(new Error('in a timer')));
    return once(signal, 'abort');
  },
  'unheard error event': (_, { signal }) => {
    setImmediate(() => new EventEmitter().emit('error', new Error('unheard')));
    return once(signal, 'abort');
  },
  'abort listener that throws': (_, { signal }) => {
    signal.addEventListener('abort', () => raise(new Error('in a listener')));
    setTimeout(() => raise(new Error('the cause')));
    return once(signal, 'abort');
  },
  'late rejection': () => void setTimeout(async () => raise(new Error('too late'))),
  exit: () => process.exit(3),
  async 'exit after a stray error'(_, { signal }) {
    setTimeout(() => raise(new Error('the first fault')));
    await once(signal, 'abort');
    process.exit(1);
  },
};
