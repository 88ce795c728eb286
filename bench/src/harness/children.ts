import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { until } from '../time.ts';

const running = new Map<ChildProcess, NodeJS.Signals>();

export function startChild(
  command: string,
  args: string[],
  options: SpawnOptions,
  stopSignal: NodeJS.Signals = 'SIGTERM',
): ChildProcess {
  const child = spawn(command, args, options);
  running.set(child, stopSignal);
  child.once('close', () => running.delete(child));
  return child;
}

async function stopChild(child: ChildProcess): Promise<void> {
  if (!running.has(child)) return;
  const force = setTimeout(() => child.kill('SIGKILL'), 30_000);
  child.kill(running.get(child));
  // A frozen child would not take the signal.
  child.kill('SIGCONT');
  await once(child, 'close');
  clearTimeout(force);
}

/** Newest first, so that a database outlives its users. */
export async function stopChildren(): Promise<void> {
  for (const child of [...running.keys()].reverse()) await stopChild(child);
}

export interface Server extends AsyncDisposable {
  pid: number;
}

interface ServerOptions extends SpawnOptions {
  log: string;
  /** Rejects until the server is ready. */
  probe: () => Promise<unknown>;
  stopSignal?: NodeJS.Signals;
}

export async function startServer(command: string, args: string[], options: ServerOptions): Promise<Server> {
  const log = openSync(options.log, 'w');
  const child = startChild(command, args, { ...options, stdio: ['ignore', log, log] }, options.stopSignal);
  closeSync(log);
  await once(child, 'spawn');
  await until(`${command} to start`, () => {
    if (!running.has(child)) throw new Error(`${command} stopped:\n${readFileSync(options.log, 'utf8')}`);
    return options.probe().then(
      () => true,
      () => false,
    );
  });
  return { pid: child.pid as number, [Symbol.asyncDispose]: () => stopChild(child) };
}

/** A probe that rejects until something listens on the port. */
export async function accepts(port: number): Promise<void> {
  const socket = connect(port, '127.0.0.1');
  await once(socket, 'connect');
  socket.destroy();
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
