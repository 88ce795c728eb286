import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { apiAt, freePort, spawnLeasehold, startStack, temporaryFolder, until } from '../../support/index.ts';
import { codeBlocks } from '../support/docs.ts';
import { serve } from '../support/tap.ts';
import { CLONE, execute, folderOf, inRepository } from '../support/tools.ts';
import { PYTHON } from './language.ts';

const installed = (path) => join(folderOf('examples'), path);
const SHOP = join(CLONE, 'examples/traced-checkout/shop');

/** Takes what real exporters send. */
async function startReceiver() {
  const folder = temporaryFolder();
  const files = [];
  const url = await serve(async (request, response) => {
    const body = await buffer(request);
    files.push(join(folder, String(files.length)));
    writeFileSync(files.at(-1), body);
    response.writeHead(200, { 'content-type': 'application/x-protobuf' }).end();
  });
  const read = inRepository('test/sdks/examples/read_otlp.py');
  return { url, spans: async () => JSON.parse(await execute([PYTHON, read, ...files])) };
}

function outline(spans, parentId = '', indent = '') {
  const children = spans.filter((span) => span.parentId === parentId).sort((a, b) => a.start - b.start);
  const line = ({ name, service, error }) => `${indent}${name} (${service}${error ? `, ${error}` : ''})\n`;
  return children.map((span) => line(span) + outline(spans, span.spanId, `${indent}  `)).join('');
}

test('an order makes the one trace that the page shows', async () => {
  const [{ url, api }, receiver, port] = [await startStack(), await startReceiver(), await freePort()];
  const env = {
    LEASEHOLD_URL: url,
    OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url,
    OTEL_BSP_SCHEDULE_DELAY: '100',
  };
  for (const command of [
    [installed('venv/bin/uvicorn'), '--app-dir', SHOP, 'app:app', '--port', String(port)],
    [PYTHON, join(SHOP, 'mailer.py')],
    [installed('charger')],
  ]) {
    spawnLeasehold([], { command, env });
  }

  const shop = apiAt(`http://127.0.0.1:${port}`);
  const basket = { email: 'ada@example.com', total: '19.90' };
  const { job } = (await until(() => shop.send('POST', '/orders', basket))).body;
  expect(await api.get(`/v1/jobs/${job}?waitSeconds=55`)).toMatchObject({ state: 'completed', attempt: 2 });
  expect((await api.get(`/v1/jobs?parentId=${job}&full=true`)).jobs).toMatchObject([
    { result: expect.stringMatching(/^ada@example.com paid 19.90 on \d{4}-/) },
  ]);

  const [{ text }] = codeBlocks('examples/traced-checkout/README.md', 'One trace across Python and Go');
  const spans = await until(async () => {
    const received = await receiver.spans();
    expect(outline(received)).toBe(text);
    return received;
  });
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
});
