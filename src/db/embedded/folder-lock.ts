import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { realpath, rm } from 'node:fs/promises';
import { connect, createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SetupError } from '../errors.ts';

/** What every system allows in a socket's path. */
const LONGEST_PATH = 100;

/**
 * Keeps a second process out of the folder, and returns the way to let go. The lock is a listening socket:
 * it ends with its process, and unlike a process id it means the same in every container.
 */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const real = await realpath(folder);
  const name = `leasehold-${createHash('sha256').update(real).digest('hex').slice(0, 16)}`;
  const inside = join(real, 'lock');
  const outside = process.platform === 'win32' ? `\\\\.\\pipe\\${name}` : join(tmpdir(), name);
  const fits = process.platform !== 'win32' && Buffer.byteLength(inside) <= LONGEST_PATH;
  // Some file systems cannot hold a socket.
  const server = await (fits ? take(inside).catch(() => take(outside)) : take(outside));
  if (!server) {
    throw new SetupError(
      `Another Leasehold is using the data folder ${real}. Stop it, or set LEASEHOLD_DATA_DIR to another folder.`,
    );
  }
  return async () => {
    await once(server.close(), 'close');
  };
}

async function take(path: string): Promise<Server | null> {
  try {
    return await listen(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
  }
  if (await isHeld(path)) return null;
  await rm(path, { force: true });
  return listen(path).catch(() => null);
}

async function listen(path: string): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(path), 'listening');
  return server;
}

async function isHeld(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return true;
  } catch (error) {
    return !['ECONNREFUSED', 'ENOENT', 'ENOTSOCK'].includes((error as NodeJS.ErrnoException).code ?? '');
  } finally {
    socket.destroy();
  }
}
