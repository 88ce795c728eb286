// The limit that HTTP sets: a Fastify route that parses its body and does nothing.
import Fastify from 'fastify';

const app = Fastify();
app.post('/v1/queues/:queue/jobs', async () => ({ id: '1', duplicate: false }));
await app.listen({ host: '127.0.0.1', port: Number(process.env.PORT) });
