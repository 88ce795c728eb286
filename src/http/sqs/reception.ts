import type { FastifyRequest } from 'fastify';
import { type Grant, KEYLESS } from '../../engine/keys/grant.ts';
import type { Fields } from '../../sqs/wire/input.ts';
import { LARGEST_BODY, type NamedAction, type SqsRequest } from '../../sqs/wire/request.ts';
import { readSignature } from '../../sqs/wire/signature.ts';
import { Verifier } from '../../sqs/wire/verifier.ts';
import { assertNoPageSent } from '../access/keyless.ts';
import type { Surroundings } from '../handler.ts';
import { decodeBody } from '../input/decode.ts';
import { receiveBody } from '../input/receive.ts';
import { LARGE_BODY } from '../input/turns.ts';
import { pathAndQuery } from '../prefix.ts';

/** Anyone can make a connection hold this much, in headers. So such a body needs no room, and no flood keeps it out. */
const SMALL_BODY = 16_384;
const UNCOUNTED = { expectBytes() {}, addBytes() {}, release() {} };
const NO_BODY = Buffer.alloc(0);

/** A request that has been read, and whose sender is known. */
export interface Received extends NamedAction {
  readonly input: Fields;
  readonly bytes: number;
}

/**
 * Reads SQS requests. A signature covers the body, so the sender is not known until that has arrived. Meanwhile it
 * counts against an allowance of its own: whoever merely names a key takes nothing from that key's share.
 */
export class Reception {
  readonly #surroundings: Surroundings;
  readonly #verifier: Verifier | null;

  constructor(surroundings: Surroundings, publicUrl: string | undefined) {
    const { keys, engine } = surroundings;
    this.#surroundings = surroundings;
    this.#verifier = keys && new Verifier(keys, engine.secrets, publicUrl);
  }

  /** Tells `sender` the grant as soon as that is proved, for the log of a request that is then refused. */
  async receive(
    { raw, originalUrl }: FastifyRequest,
    request: SqsRequest,
    sender: { grant?: Grant },
  ): Promise<Received> {
    const { admission, parsing } = this.#surroundings;
    const { method = '', headers, socket } = raw;
    const verifier = this.#verifier;
    if (!verifier) assertNoPageSent(raw);
    const signature = verifier && readSignature(headers, request.query);
    const grant = verifier && signature ? await verifier.claimant(signature) : KEYLESS;
    const { keyId } = grant.caller;

    const declared = Number(headers['content-length'] ?? 0);
    const isSmall = declared <= SMALL_BODY && headers['transfer-encoding'] === undefined;
    if (!isSmall && request.named) {
      admission
        .ticket(request.named.action.traffic ?? 'other', keyId)
        .expectBytes(Math.min(declared, LARGEST_BODY));
    }
    const ticket = isSmall ? UNCOUNTED : admission.admit('unverified', `${keyId} at ${socket.remoteAddress}`);
    try {
      const body = method === 'GET' ? NO_BODY : await receiveBody(raw, ticket, LARGEST_BODY);
      if (verifier && signature) {
        const [path] = pathAndQuery(originalUrl);
        await verifier.verify(grant, signature, { method, path, query: request.query, headers, body });
        // The key may have ended while the body was on its way.
        if (grant.revoked) await verifier.claimant(signature);
      }
      sender.grant = grant;
      if (body.length > LARGE_BODY) await parsing.wait(keyId);
      return { ...request.read(decodeBody(body)), bytes: body.length };
    } finally {
      ticket.release();
    }
  }
}
