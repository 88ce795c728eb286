import type { Server } from 'node:http';
import type { Socket } from 'node:net';

const SWEEP_MS = 25;

/** Lets answers in flight finish, and closes each connection as soon as it has none. */
export class Shutdown {
  readonly #server: Server;
  readonly #sockets = new Set<Socket>();
  readonly #controller = new AbortController();
  readonly closing: AbortSignal = this.#controller.signal;

  constructor(server: Server) {
    this.#server = server;
    server.on('connection', (socket) => {
      this.#sockets.add(socket);
      socket.once('close', () => this.#sockets.delete(socket));
    });
  }

  begin(graceSeconds: number): void {
    this.#controller.abort();
    const deadline = performance.now() + graceSeconds * 1000;
    const sweep = setInterval(() => {
      this.#server.closeIdleConnections();
      // Node does not count a connection that never sent a request as idle, and browsers open those.
      for (const socket of this.#sockets) {
        if (socket.bytesRead === 0 || performance.now() > deadline) socket.destroy();
      }
      if (this.#sockets.size === 0) clearInterval(sweep);
    }, SWEEP_MS).unref();
  }
}
