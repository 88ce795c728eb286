import type { FastifyRequest } from 'fastify';
import { SqsError } from '../../sqs/errors.ts';
import { prefixOf } from '../prefix.ts';

const HOST = /^([\w.-]{1,253}|\[[\da-f:.]{2,45}\])(:\d{1,5})?$/i;

/** Where the caller reached the service. Headers are believed, since only their sender sees the URLs made of it. */
export function baseUrlOf(request: FastifyRequest): string {
  const { host = '', forwarded, 'x-forwarded-proto': protocol } = request.headers;
  if (!HOST.test(host)) {
    throw new SqsError(
      'InvalidParameterValue',
      'The Host header must be a name or an address, with an optional port.',
    );
  }
  const isSecure = protocol
    ? /^https\b/i.test(String(protocol))
    : /^[^,]*\bproto="?https\b/i.test(forwarded ?? '');
  return `${isSecure ? 'https' : 'http'}://${host}${prefixOf(request)}`;
}
