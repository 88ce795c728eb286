import type { IncomingMessage } from 'node:http';
import type { FastifyRequest } from 'fastify';
import { Problem } from '../../contract/index.ts';
import type { Cors } from './cors.ts';

const LOOPBACK_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i;
const FORWARDING_HEADER = /^(forwarded$|via$|x-forwarded-|x-real-ip$)/;

const refusal = (what: string): Problem =>
  new Problem(
    'forbidden',
    `The request has ${what}. Without an admin key the service answers only direct, local callers: set LEASEHOLD_ADMIN_KEY.`,
  );

/**
 * Listening on loopback is not enough for a service without keys. A web page can reach it through the
 * user's browser, under its own origin or by rebinding its name, and a proxy can pass on anyone's request.
 */
export function keylessRefusal(request: FastifyRequest, cors: Cors): Problem | undefined {
  const { headers } = request;
  const { host = '', origin } = headers;
  if (!LOOPBACK_HOST.test(host)) return refusal('a Host that is not local');
  if (
    origin !== undefined &&
    origin.toLowerCase() !== `http://${host.toLowerCase()}` &&
    !isWelcome(request, cors)
  ) {
    return refusal('the Origin of another site');
  }
  for (const name in headers) {
    if (FORWARDING_HEADER.test(name)) return refusal('a forwarding header');
  }
  return undefined;
}

/** In SQS a GET can change things, and any page can make a browser send one, for an image say, with no `Origin`. */
export function assertNoPageSent({ method, headers }: IncomingMessage): void {
  if (method !== 'GET' || headers.origin !== undefined) return;
  if (headers['sec-fetch-site'] !== undefined || headers.referer !== undefined) {
    throw refusal("an SQS action in a browser's GET");
  }
}

/** A listed page counts as a local caller if it is served from this machine. Any other may only use a watch token. */
function isWelcome({ raw, routeOptions, query }: FastifyRequest, cors: Cors): boolean {
  if (!cors.lists(raw)) return false;
  if (LOOPBACK_HOST.test(new URL(raw.headers.origin as string).host)) return true;
  return routeOptions.config.operation?.streams === true && Boolean((query as { token?: string }).token);
}
