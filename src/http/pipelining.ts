import type { Socket } from 'node:net';
import type { onRequestHookHandler } from 'fastify';
import { Allowance, Holding } from '../policy/allowance.ts';

/** Requests that wait behind another on their connection. Connections share this as keys share other limits. */
const MOST_WAITING = 2048;

/**
 * Serves each connection's requests one at a time. Node would start on all that a caller has pipelined, and keep
 * their answers however long the first goes unread.
 */
export function oneAtATime(): onRequestHookHandler {
  const allowance = new Allowance(MOST_WAITING);
  const waiting = new WeakMap<Socket, Holding>();

  function waitingOn(socket: Socket): Holding {
    const known = waiting.get(socket);
    if (known) return known;
    const holding = new Holding(allowance, socket, false);
    waiting.set(socket, holding);
    socket.once('close', () => holding.set(0));
    return holding;
  }

  return ({ raw: { socket } }, { raw: response }, proceed) => {
    // A response gets its socket when the one before it has been sent.
    if (response.socket) return proceed();
    if (socket.destroyed) return;
    const holding = waitingOn(socket);
    // A refusal would have to wait in the same line.
    if (holding.mostUpTo(holding.amount + 1) <= holding.amount) return void socket.destroy();
    holding.set(holding.amount + 1);
    response.once('socket', () => {
      if (socket.destroyed) return;
      holding.set(holding.amount - 1);
      // Node is still in the middle of handing the socket over.
      process.nextTick(proceed);
    });
  };
}
