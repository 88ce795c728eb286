import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, test } from 'vitest';
import { readConfig } from '../../../src/cli/config.ts';
import { Cors } from '../../../src/http/access/cors.ts';
import { DEFAULT_HTTP_LIMITS } from '../../../src/http/limits.ts';
import { Lobby } from '../../../src/http/lobby.ts';
import { cleanUp, startStack } from '../../support/index.ts';
import { refusalOf, sqsAt } from '../support.ts';
import { FORM, sendRaw, target } from './support.ts';

describe('SQS beside the rest of the service', async () => {
  const page = 'http://localhost:5173';
  const { url, api, logs } = await startStack({ basePath: '/eu', corsOrigins: [page] });
  const list = { method: 'GET', query: { Action: 'ListQueues' } };

  test('what is not meant for SQS is answered as ever', async () => {
    expect((await api.send('GET', '/eu/?state=failed')).headers['x-amzn-requestid']).toBeUndefined();
    const strays = [
      { body: '{}' },
      { headers: { ...FORM, authorization: 'Bearer key' }, body: '{}' },
      { method: 'GET', path: '/000000000000/q' },
      { ...list, method: 'DELETE' },
      { ...list, path: '/123/q' },
    ];
    for (const stray of strays) expect((await sendRaw(url, stray)).body.code).toBe('not_found');
  });

  test('it answers with and without the prefix, and gives URLs that work', async () => {
    for (const base of [url, `${url}/eu`]) {
      const client = sqsAt(base, { region: 'eu-west-3' });
      const { QueueUrl } = await client.createQueue({ QueueName: 'q' });
      expect(QueueUrl).toBe(`${base}/000000000000/q`);
      const { Attributes } = await client.getQueueAttributes({ QueueUrl, AttributeNames: ['QueueArn'] });
      expect(Attributes.QueueArn).toBe('arn:aws:sqs:eu-west-3:000000000000:q');
    }
    expect((await sendRaw(url, { ...list, path: '/eu' })).xml.ListQueuesResult).toBeDefined();
  });

  test('without keys, a proxy and a page of another site are refused in terms that an SDK reads', async () => {
    const proxied = await sendRaw(url, { headers: { ...target('ListQueues'), via: '1.1 proxy' } });
    expect(proxied).toMatchObject({
      code: 'AccessDenied',
      message: expect.stringContaining('LEASEHOLD_ADMIN_KEY'),
    });
    for (const headers of [{ 'sec-fetch-site': 'cross-site' }, { referer: 'https://site.example/' }]) {
      expect((await sendRaw(url, { ...list, headers })).code).toBe('AccessDenied');
    }
    const posted = { headers: { ...FORM, origin: 'https://site.example' }, body: 'Action=ListQueues' };
    expect((await sendRaw(url, posted)).status).toBe(403);
  });

  test("a listed page may read an error's code", async () => {
    const { headers } = await sendRaw(url, { headers: { ...target('Nothing'), origin: page } });
    expect(headers['access-control-expose-headers']).toContain('x-amzn-query-error');
  });

  test('an SDK with a wrong path is told so', async () => {
    expect((await refusalOf(sqsAt(`${url}/us`).listQueues({}))).message).toContain('no such route');
  });

  test('calls are logged, counted and audited by their action', async () => {
    const client = sqsAt(url);
    const { QueueUrl } = await client.createQueue({ QueueName: 'watched' });
    await client.purgeQueue({ QueueUrl });
    await refusalOf(client.deleteMessage({ QueueUrl, ReceiptHandle: 'private-text' }));
    await sendRaw(url, { headers: target('private-text') });

    expect(logs.filter(({ params }) => params?.queue === 'watched').slice(-2)).toMatchObject([
      { operation: 'sqs:PurgeQueue', status: 200 },
      { operation: 'sqs:DeleteMessage', status: 404, code: 'ReceiptHandleIsInvalid' },
    ]);
    const metrics = await api.get('/metrics');
    expect(metrics).toContain('leasehold_requests_total{operation="sqs:PurgeQueue",status="200"} 1');
    expect(metrics + JSON.stringify(logs)).not.toContain('private-text');
    expect((await api.get('/v1/audit?action=sqs:PurgeQueue')).entries).toMatchObject([{ target: 'watched' }]);
  });
});

test('a service that stops before it has started tells an SDK to try again', async () => {
  const lobby = new Lobby(AbortSignal.abort(), DEFAULT_HTTP_LIMITS, new Cors([]));
  const server = createServer((request, response) => lobby.receive(request, response)).listen(0, '127.0.0.1');
  cleanUp(() => server.close());
  await once(server, 'listening');
  const refusal = await refusalOf(sqsAt(`http://127.0.0.1:${server.address().port}`).listQueues({}));
  expect(refusal).toMatchObject({ code: 'ServiceUnavailable', status: 503 });
});

test('LEASEHOLD_PUBLIC_URL is tidied, or refused without being quoted', () => {
  const read = (text) => readConfig({}, { LEASEHOLD_PUBLIC_URL: text }).publicUrl;
  expect(read('HTTPS://Jobs.Example:443/eu/')).toBe('https://jobs.example/eu');
  expect(read('http://[::1]:8080')).toBe('http://[::1]:8080');
  for (const bad of [
    'jobs.example',
    'ftp://a',
    'http://me:hunter2@a',
    'http://a?b',
    'http://a/../b',
    'http://a:x',
  ]) {
    expect(() => read(bad)).toThrow(/^LEASEHOLD_PUBLIC_URL must be(?!.*hunter2)/);
  }
});
