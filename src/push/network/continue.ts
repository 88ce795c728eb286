import type { Socket } from 'node:net';

interface Parser {
  onHeadersComplete?(status: number, ...rest: unknown[]): number;
}

/**
 * Some servers answer `100 Continue` to every POST. undici would hang up on them, and has no option for it, so its
 * parser is told of another interim status. If a later undici keeps its parser elsewhere, this does nothing.
 */
export function overlookContinue(socket: Socket): void {
  const key = Object.getOwnPropertySymbols(socket).find(({ description }) => description === 'parser');
  const parser: Parser | undefined = key && Reflect.get(socket, key);
  const original = parser?.onHeadersComplete;
  if (!parser || !original) return;
  parser.onHeadersComplete = (status, ...rest) =>
    original.call(parser, status === 100 ? 102 : status, ...rest);
}
