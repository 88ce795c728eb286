import type { ServerResponse } from 'node:http';
import type { Presence } from '../engine/access.ts';
import type { Grant } from '../engine/keys/grant.ts';

/** Watches the response, since a request's own `close` fires as soon as its body has been read. */
export class CallerPresence implements Presence {
  readonly #response: ServerResponse;
  readonly #grant: Grant;
  #listener: (() => void) | undefined;

  constructor(response: ServerResponse, grant: Grant) {
    this.#response = response;
    this.#grant = grant;
  }

  /** Also once its key is revoked, so that a claim that was already waiting is handed nothing more. */
  get gone(): boolean {
    return this.#grant.revoked || !this.#response.req.socket.writable;
  }

  onGone(listener: () => void): void {
    if (this.#listener === undefined) {
      this.#response.once('close', () => {
        if (!this.#response.headersSent) this.#listener?.();
      });
    }
    this.#listener = listener;
  }
}
