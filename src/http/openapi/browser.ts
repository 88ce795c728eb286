import swaggerUi from '@fastify/swagger-ui';
import type { FastifyInstance } from 'fastify';

/** The OpenAPI document, and a browser for it that loads nothing from elsewhere. */
export async function apiBrowser(app: FastifyInstance): Promise<void> {
  let document: string | undefined;
  app.get('/openapi.json', (_request, reply) => {
    document ??= JSON.stringify(app.swagger());
    reply.type('application/json').send(document);
  });
  await app.register(swaggerUi, {
    routePrefix: '/docs',
    theme: { title: 'Leasehold API' },
    uiConfig: { layout: 'BaseLayout', deepLinking: true },
    staticCSP:
      "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'",
  });
}
