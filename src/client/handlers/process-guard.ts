/// <reference types="node" />
import type { AsyncLocalStorage } from 'node:async_hooks';

/** The one whose code is running: a handler, with every promise, timer and socket that it has started. */
export interface Owner {
  /** Told of an error of its own that nothing caught. */
  caught(error: unknown): void;
  readonly hasEnded: boolean;
}

let owners: AsyncLocalStorage<Owner | undefined> | undefined;
/** The program's own listener has heard an error of theirs. It runs as that owner, and must be free to exit. */
const overheard = new WeakSet<Owner>();
let guards = 0;
let removeGuard = (): void => {};

export function runAs<Value>(owner: Owner | undefined, run: () => Value): Value {
  return owners ? owners.run(owner, run) : run();
}

/**
 * Keeps an owner's uncaught errors and calls of `process.exit` from ending the process, until the signal is aborted.
 * Everything else happens as if there were no guard. Outside Node it does nothing.
 */
export function guardProcess(until: AbortSignal): void {
  const hooks = globalThis.process?.getBuiltinModule?.('node:async_hooks');
  if (!hooks) return;
  if (guards++ === 0) {
    owners = new hooks.AsyncLocalStorage();
    const undoings = [catchExceptions(), catchRejections(), catchExits()];
    removeGuard = () => {
      for (const undo of undoings) undo();
      // While it is enabled, every promise of the process costs more.
      owners?.disable();
      owners = undefined;
    };
  }
  until.addEventListener('abort', () => {
    if (--guards === 0) removeGuard();
  });
}

/** Any `uncaughtException` listener keeps the process alive, so one is added only for an owner's error. */
function catchExceptions(): () => void {
  const monitor = (error: unknown): void => {
    const owner = owners?.getStore();
    if (!owner) return;
    if (process.listenerCount('uncaughtException') > 0) overheard.add(owner);
    process.once('uncaughtException', () => {});
    owner.caught(error);
  };
  process.on('uncaughtExceptionMonitor', monitor);
  return () => process.off('uncaughtExceptionMonitor', monitor);
}

/** Node raises a stray rejection as an exception unless someone listens for it. So this listens only while the program does. */
function catchRejections(): () => void {
  const listener = (reason: unknown): void => {
    const owner = owners?.getStore();
    if (!owner) return;
    overheard.add(owner);
    owner.caught(reason);
  };
  let isListening = false;
  const listen = (should: boolean): void => {
    if (should === isListening) return;
    isListening = should;
    if (should) process.prependListener('unhandledRejection', listener);
    else process.off('unhandledRejection', listener);
  };
  const onAdded = (event: string | symbol): void => {
    if (event === 'unhandledRejection') listen(true);
  };
  const review = (): void => {
    const listeners = process.listeners('unhandledRejection');
    isListening = listeners.includes(listener);
    listen(listeners.some((other) => other !== listener));
  };
  review();
  process.on('newListener', onAdded).on('removeListener', review);
  return () => {
    process.off('removeListener', review).off('newListener', onAdded);
    listen(false);
  };
}

function catchExits(): () => void {
  const { exit } = process;
  const guarded: typeof exit = (...args) => {
    const owner = owners?.getStore();
    if (!owner || owner.hasEnded || overheard.has(owner)) return exit.apply(process, args);
    throw Object.assign(new Error(`The handler called process.exit(${args[0] ?? ''})`), {
      code: 'process_exit',
    });
  };
  process.exit = guarded;
  return () => {
    // Someone may have wrapped it in turn.
    if (process.exit === guarded) process.exit = exit;
  };
}
