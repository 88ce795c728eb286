import type { FastifyRequest } from 'fastify';
import { Problem } from '../contract/index.ts';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;

export function noSuchRoute({ server, method, url }: FastifyRequest): Problem {
  const methods = METHODS.filter((other) => other !== method && server.findRoute({ method: other, url }));
  const detail =
    methods.length > 0
      ? `This path takes ${methods.join(' or ')}, not ${method}.`
      : 'There is no such route. The API is under /v1, and /docs lists it.';
  return new Problem('not_found', detail);
}
