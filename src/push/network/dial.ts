import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import { connect as connectWithTls } from 'node:tls';
import type { Guard } from './guard.ts';
import type { Names } from './names.ts';

/** How long one of a name's addresses has before the next is tried. Node's own 250 ms would give up on a distant one. */
const ADDRESS_PATIENCE_MS = 2000;

/** No connection was made. It has nothing of the URL, unlike the error that caused it. */
export class DialError extends Error {
  readonly stage: 'lookup' | 'guard' | 'connect' | 'tls';
  readonly reason: string | undefined;

  constructor(stage: DialError['stage'], cause?: NodeJS.ErrnoException) {
    super(`No connection: ${stage}`);
    this.stage = stage;
    this.reason = cause?.code;
  }
}

/** The URL's parser has already brought every spelling of an address to the usual one. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

/** Calls back once, unless the socket is destroyed first. */
export type Dial = (url: URL, done: (error: DialError | undefined) => void) => Socket | undefined;

/** The addresses that the guard has judged are the very ones that are dialled, so a name cannot change in between. */
export function createDial(guard: Guard, names: Names): Dial {
  const lookup: LookupFunction = (name, _options, found) => {
    names.addressesOf(name).then(
      (addresses) => {
        const permitted = addresses.filter(guard).map((address) => ({ address, family: isIP(address) }));
        found(permitted.length > 0 ? null : new DialError('guard'), permitted);
      },
      (error) => found(new DialError('lookup', error), []),
    );
  };

  return (url, done) => {
    const host = hostOf(url);
    // Node looks up no literal address.
    if (isIP(host) && !guard(host)) {
      queueMicrotask(() => done(new DialError('guard')));
      return undefined;
    }
    const isSecure = url.protocol === 'https:';
    const options = {
      host,
      port: Number(url.port || (isSecure ? 443 : 80)),
      lookup,
      autoSelectFamily: true,
      autoSelectFamilyAttemptTimeout: ADDRESS_PATIENCE_MS,
    };
    const servername = isIP(host) ? undefined : host.replace(/\.$/, '');
    const socket = isSecure
      ? connectWithTls({ ...options, servername, rejectUnauthorized: true })
      : connect(options);

    let stage: 'connect' | 'tls' = 'connect';
    const failed = (error: Error): void =>
      done(error instanceof DialError ? error : new DialError(stage, error));
    socket.once('error', failed).once('connect', () => {
      stage = 'tls';
    });
    socket.once(isSecure ? 'secureConnect' : 'connect', () => {
      socket.off('error', failed).setNoDelay(true);
      done(undefined);
    });
    return socket;
  };
}
