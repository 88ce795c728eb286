/// <reference types="node" />
import type { AsyncLocalStorage } from 'node:async_hooks';

/** The one whose code is running: a handler, with every promise, timer and socket that it has started. */
export interface Owner {
  /** Told of an error of its own that nothing caught. */
  caught(error: unknown): void;
  readonly hasEnded: boolean;
}

let owners: AsyncLocalStorage<Owner | undefined> | undefined;
const freeToExit = new WeakSet<Owner>();
let guards = 0;
let removeGuard = (): void => {};

export function runAs<Value>(owner: Owner | undefined, run: () => Value): Value {
  return owners ? owners.run(owner, run) : run();
}

/** For when the program itself acts as the current owner, so that an exit that follows is meant. */
export function allowExit(): void {
  const owner = owners?.getStore();
  if (owner) freeToExit.add(owner);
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
    const undoings = [catchExceptions(), followRejectionListeners(), disownSignals(), catchExits()];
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
    // A program that listens has chosen what such an error means, whether that is to go on or to exit.
    if (process.listenerCount('uncaughtException') > 0 || process.hasUncaughtExceptionCaptureCallback()) {
      allowExit();
      return;
    }
    process.once('uncaughtException', () => {});
    owner.caught(error);
  };
  process.on('uncaughtExceptionMonitor', monitor);
  return () => process.off('uncaughtExceptionMonitor', monitor);
}

/**
 * The program's `unhandledRejection` listeners run as the rejection's owner, and may exit. This listens only while they
 * do, since Node raises a rejection as an exception only if nobody listens.
 */
function followRejectionListeners(): () => void {
  const listener = (): void => allowExit();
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

/** Node runs all of a signal's listeners as whoever added the first. A stand-in goes first, so that this is no handler. */
function disownSignals(): () => void {
  const onAdded = (event: string | symbol): void => {
    if (typeof event !== 'string' || !event.startsWith('SIG') || !owners?.getStore()) return;
    const standIn = (): void => {};
    runAs(undefined, () => process.on(event, standIn));
    process.nextTick(() => process.off(event, standIn));
  };
  (process as NodeJS.EventEmitter).prependListener('newListener', onAdded);
  return () => process.off('newListener', onAdded);
}

function catchExits(): () => void {
  const { exit } = process;
  const guarded: typeof exit = (...args) => {
    const owner = owners?.getStore();
    if (!owner || owner.hasEnded || freeToExit.has(owner)) return exit.apply(process, args);
    const message = `The handler called process.exit(${args[0] ?? ''}). To end the process, call worker.stop() first`;
    throw Object.assign(new Error(message), { code: 'process_exit' });
  };
  process.exit = guarded;
  return () => {
    // Someone may have wrapped it in turn.
    if (process.exit === guarded) process.exit = exit;
  };
}
