import type { AddressInfo } from 'node:net';
import { SetupError } from '../db/setup-error.ts';
import type { buildApp } from '../http/app.ts';

type App = Awaited<ReturnType<typeof buildApp>>;

/** Requests in flight get this long, which is within the ten seconds that Docker allows. */
const DRAIN_MS = 7000;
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

export async function drain(app: App): Promise<void> {
  // Node closes only the connections that are idle at the start, and would wait out the others' keep-alive.
  const sweep = setInterval(() => app.server.closeIdleConnections(), 20);
  const limit = setTimeout(() => app.server.closeAllConnections(), DRAIN_MS);
  try {
    await app.close();
  } finally {
    clearInterval(sweep);
    clearTimeout(limit);
  }
}
