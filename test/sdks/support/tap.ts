import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { apiAt, cleanUp } from '../../support/index.ts';

/** Serves `listener` on loopback until the test ends, and gives its URL. */
export async function serve(listener) {
  const server = createServer(listener);
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUp(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * A reverse proxy that records a worker's calls as `{ action, body, answer }`, where `action` is the last
 * part of the path. `fault(call)` may name a way for one to go wrong.
 */
export async function startTap(target) {
  const tap = { target, calls: [], fault: (_call) => undefined };
  tap.url = await serve((request, response) => relay(request, response).catch(() => response.destroy()));
  tap.of = (action) => tap.calls.filter((call) => call.action === action);
  return tap;

  async function relay(request, response) {
    const hangUp = new AbortController();
    response.on('close', () => hangUp.abort());
    const sent = await text(request);
    const call = { action: request.url.split('/').at(-1), body: JSON.parse(sent || '{}') };
    tap.calls.push(call);

    const fault = tap.fault(call);
    if (fault === 'reset') return response.destroy();
    if (fault === 'bad gateway') return response.writeHead(502).end('<h1>Bad Gateway</h1>');
    const { authorization } = request.headers;
    const answer = await apiAt(tap.target).send(request.method, request.url, sent || undefined, {
      headers: authorization === undefined ? {} : { authorization },
      signal: hangUp.signal,
    });
    call.answer = answer.body;
    if (fault === 'lose answer') return response.destroy();
    if (fault === 'withhold answer') return;
    response.writeHead(answer.status, { 'content-type': answer.headers['content-type'] }).end(answer.text);
  }
}
