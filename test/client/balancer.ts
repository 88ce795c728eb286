import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { apiAt, cleanUp } from '../support/index.ts';

const NO_SUCH_ROUTE = { code: 'not_found', detail: 'This path takes GET or PATCH, not POST.' };

/**
 * One URL for both kinds of instance. `kindOf` says, for each request, whether a `new` or a `released` one gets it,
 * and adds `, lost` to lose the answer. A released one lacks the batch route and ignores `Idempotency-Key`.
 */
export async function startBalancer(url, kindOf) {
  const api = apiAt(url);
  const requests = [];
  const server = createServer(async (request, response) => {
    const sent = await text(request);
    const key = request.headers['idempotency-key'];
    const seen = { path: request.url, key, body: JSON.parse(sent), socket: request.socket };
    const kind = kindOf(requests.push(seen) - 1, seen);
    const isNew = kind.startsWith('new');
    const answer =
      isNew || seen.path !== '/v1/jobs/batch'
        ? await api.send('POST', seen.path, sent, { headers: isNew && key ? { 'idempotency-key': key } : {} })
        : { status: 404, text: JSON.stringify(NO_SUCH_ROUTE) };
    if (kind.endsWith('lost')) request.socket.resetAndDestroy();
    else response.writeHead(answer.status).end(answer.text);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUp(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
