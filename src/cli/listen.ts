import type { AddressInfo } from 'node:net';
import { SetupError } from '../db/errors.ts';
import type { buildApp } from '../http/app.ts';

type App = Awaited<ReturnType<typeof buildApp>>;

/** A fleet of workers reconnects all at once after a restart. */
const BACKLOG = 4096;

const LISTEN_FAILURES: Record<string, string> = {
  EADDRINUSE: 'the port is taken. Stop what is using it, or set PORT to another',
  EACCES: 'this user may not use that port. Set PORT to one above 1023',
  EADDRNOTAVAIL: 'this machine has no such address. Check HOST',
  ENOTFOUND: 'the name is unknown. Check HOST',
  EAI_AGAIN: 'the name could not be looked up. Check HOST',
};

/** Returns the URL at which this machine reaches the app. */
export async function listen(app: App, host: string, port: number): Promise<string> {
  await app.ready();
  try {
    await app.listen({ host, port, backlog: BACKLOG });
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new SetupError(`Cannot listen on ${host}:${port}: ${LISTEN_FAILURES[code] ?? message}.`);
  }
  const name = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host.includes(':') ? `[${host}]` : host;
  return `http://${name}:${(app.server.address() as AddressInfo).port}`;
}
