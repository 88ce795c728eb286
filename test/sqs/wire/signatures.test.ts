import { describe, expect, test, vi } from 'vitest';
import { Ticket } from '../../../src/http/admission.ts';
import { ReceiveMessage } from '../../../src/sqs/messages/receive.ts';
import { answerOn, send } from '../../http/socket.ts';
import { cleanUp, startInstance, startStack, until } from '../../support/index.ts';
import { refusalOf, sqsAt, sqsKey } from '../support.ts';
import { FORM, KEYED, sendRaw, signerFor, target } from './support.ts';

const MINUTE = 60_000;
const ago = (ms) => ({ signingDate: new Date(Date.now() - ms) });

function spyOn(object, method) {
  const spy = vi.spyOn(object, method);
  cleanUp(() => spy.mockRestore());
  return spy;
}

describe('signatures', async () => {
  const stack = await startStack({ ...KEYED, basePath: '/eu', maxBytesInFlight: 200_000 });
  const { url, api } = stack;
  const key = await sqsKey(stack);
  const { sign, presign } = signerFor(url, key.sqs);
  const outcome = async (request, at = url) => (await sendRaw(at, await request)).code ?? 'ok';
  const QueueUrl = `${url}/000000000000/q`;
  await api.patch('/v1/queues/q', {});

  const json = { headers: target('ListQueueTags'), body: '{"QueueUrl":"q"}' };
  const form = { headers: FORM, body: 'Action=ListQueueTags&QueueUrl=q' };
  const get = { method: 'GET', path: '/000000000000/q', query: { Action: 'ListQueueTags' } };

  test("credentials look like AWS's, and only their id is stored and listed", async () => {
    expect(key.sqs.accessKeyId).toMatch(/^[A-Z\d]{20}$/);
    const plain = await api.post('/v1/keys', { name: 'plain', scopes: ['admin'] });
    expect(plain.sqs).toBeUndefined();
    const { keys } = await api.get('/v1/keys');
    const listed = ({ id }) => keys.find((other) => other.id === id).sqsAccessKeyId;
    expect([listed(key), listed(plain)]).toEqual([key.sqs.accessKeyId, undefined]);
    const kept = [
      await stack.sql('select * from leasehold.api_keys'),
      await api.get('/v1/audit'),
      stack.logs,
    ];
    expect(JSON.stringify(kept)).not.toContain(key.sqs.secretAccessKey);
  });

  test("what AWS's signer signs is accepted", async () => {
    const odd = { 'a-b': "é !'()*~+/", a: '', A: '😀', 'a.1': '=&' };
    const elsewhere = signerFor(
      url,
      { ...key.sqs, sessionToken: 'x/y=' },
      { region: 'elasticmq', applyChecksum: false },
    );
    const requests = [
      sign(json),
      sign({ ...form, path: '/eu' }),
      sign({ ...form, path: '/eu//' }),
      sign({ ...json, path: '/eu/000000000000/a%3Ab/' }),
      sign({ ...json, headers: { ...json.headers, 'x-note': 'a   b' } }),
      sign({ ...get, query: { ...get.query, ...odd } }),
      sign(json, ago(14 * MINUTE)),
      sign(json, ago(-14 * MINUTE)),
      presign(get, { expiresIn: 3600, ...ago(59 * MINUTE) }),
      presign(json),
      elsewhere.sign(form),
      elsewhere.presign(get),
    ];
    for (const [index, request] of requests.entries()) expect(await outcome(request), `${index}`).toBe('ok');
  });

  test('a request that was changed after signing is refused', async () => {
    const [signedJson, signedForm, link] = [await sign(json), await sign(form), await presign(get)];
    const changed = (request, headers) => ({ ...request, headers: { ...request.headers, ...headers } });
    const requests = [
      { ...signedJson, body: '{"QueueUrl":"r"}' },
      { ...signedJson, path: '/eu' },
      { ...signedForm, query: { 'X-Amz-Target': 'AmazonSQS.PurgeQueue' } },
      changed(signedJson, target('PurgeQueue')),
      changed(signedJson, { 'x-amz-target': undefined }),
      changed(signedJson, { host: '127.0.0.1:1' }),
      { ...link, path: '/000000000000/r' },
      { ...link, method: 'POST' },
      { ...link, query: { ...link.query, Action: 'PurgeQueue' } },
      { ...link, query: { ...link.query, 'X-Amz-Expires': '7200' } },
      sign({ ...json, headers: { ...json.headers, 'x-amz-content-sha256': 'UNSIGNED-PAYLOAD' } }),
      signerFor(url, { ...key.sqs, secretAccessKey: 'wrong' }).sign(json),
      signerFor(url, key.sqs, { service: 's3' }).sign(json),
    ];
    for (const [index, request] of requests.entries()) {
      expect(await outcome(request), `${index}`).toBe('SignatureDoesNotMatch');
    }
    expect(await outcome(changed(link, target('PurgeQueue')))).toBe('IncompleteSignature');
    expect(await outcome(sign(json, { unsignableHeaders: new Set(['host']) }))).toBe('IncompleteSignature');
  });

  test('a missing, foreign or stale signature is named', async () => {
    expect(await outcome(json)).toBe('MissingAuthenticationToken');
    expect(await outcome({ ...get, query: { ...get.query, Signature: 'v2' } })).toBe('IncompleteSignature');
    expect(await refusalOf(sqsAt(url).listQueues({}))).toMatchObject({
      code: 'InvalidClientTokenId',
      status: 403,
    });
    expect(await outcome(sign(json, ago(16 * MINUTE)))).toBe('RequestExpired');
    expect(await outcome(sign(json, ago(-16 * MINUTE)))).toBe('RequestExpired');
    expect(await outcome(presign(get, { expiresIn: 60, ...ago(2 * MINUTE) }))).toBe('RequestExpired');
  });

  test('an SDK whose clock is off corrects it, and gets through', async () => {
    const client = sqsAt(url, { credentials: key.sqs, systemClockOffset: 60 * MINUTE });
    expect((await refusalOf(client.listQueues({}))).code).toBe('RequestExpired');
    await client.listQueues({});
  });

  test("the key's scopes and queues apply", async () => {
    const { client } = await sqsKey(stack, { scopes: ['produce'], queues: ['other*'] });
    expect(await refusalOf(client.receiveMessage({ QueueUrl }))).toMatchObject({
      code: 'AccessDenied',
      status: 403,
      message: expect.stringContaining('scope work'),
    });
    expect((await refusalOf(client.sendMessage({ QueueUrl, MessageBody: 'a' }))).code).toBe('AccessDenied');
  });

  test('a revoked key is refused, and its waiting receive is handed nothing', async () => {
    const { id, client } = await sqsKey(stack);
    const handled = spyOn(ReceiveMessage, 'handle');
    const waiting = client.receiveMessage({ QueueUrl, WaitTimeSeconds: 20 });
    await until(() => handled.mock.calls.length > 0);
    await api.delete(`/v1/keys/${id}`);
    await api.enqueue('q');
    expect((await waiting).Messages).toBeUndefined();
    expect((await refusalOf(client.listQueues({}))).code).toBe('InvalidClientTokenId');
  });

  test('a key that is revoked while its body arrives is refused', async () => {
    const { id, sqs, client } = await sqsKey(stack);
    await client.listQueues({});
    const body = json.body.padEnd(20_000);
    const {
      headers: { host, ...headers },
    } = await signerFor(url, sqs).sign({ ...json, body });
    const added = spyOn(Ticket.prototype, 'addBytes');
    const socket = await send(url, 'POST /', { ...headers, 'content-length': body.length });
    await until(() => added.mock.calls.length > 0);
    await api.delete(`/v1/keys/${id}`);
    socket.write(body);
    expect((await answerOn(socket)).body.__type).toMatch(/InvalidClientTokenId/);
  });

  test("bodies that are not yet verified are bounded, and take nothing from the key's share", async () => {
    const {
      headers: { host, ...headers },
    } = await sign({ headers: target('SendMessage') });
    const added = spyOn(Ticket.prototype, 'addBytes');
    const stalled = await send(url, 'POST /', { ...headers, 'content-length': 195_000 }, ' '.repeat(194_000));
    await until(() => added.mock.calls.reduce((bytes, [more]) => bytes + more, 0) === 4096 + 194_000);
    const next = await send(url, 'POST /', { ...headers, 'content-length': 100_000 });
    expect((await answerOn(next)).status).toBe(503);
    await key.client.sendMessage({ QueueUrl, MessageBody: 'a'.repeat(10_000) });
    await api.withKey(key.key).enqueue('q', { payload: 'a'.repeat(100_000) });
    stalled.destroy();
  });

  test('behind a proxy that changes the address, LEASEHOLD_PUBLIC_URL is what counts', async () => {
    const publicUrl = 'https://jobs.example/teams/a';
    const behind = await startInstance(stack.database, { ...KEYED, publicUrl });
    const request = { headers: target('GetQueueUrl'), body: '{"QueueName":"q"}' };
    for (const [signedPath, path] of [
      ['', '/'],
      ['/', '/'],
      ['/000000000000/q', '/000000000000/q'],
    ]) {
      const signed = await signerFor(publicUrl, key.sqs).sign({ ...request, path: `/teams/a${signedPath}` });
      const passedOn = { ...signed, path, headers: { ...signed.headers, host: undefined } };
      expect((await sendRaw(behind.url, passedOn)).body).toEqual({ QueueUrl: `${publicUrl}/000000000000/q` });
      expect(await outcome(passedOn)).toBe('SignatureDoesNotMatch');
    }
  });

  test.each([{ 'x-forwarded-proto': 'https, http' }, { forwarded: 'for=a;proto=https' }])(
    'otherwise a queue URL has the host, the prefix and the protocol of %j',
    async (forwarded) => {
      const headers = { ...target('GetQueueUrl'), ...forwarded, host: 'jobs.example:8443' };
      const { body } = await sendRaw(url, await sign({ path: '/eu/', headers, body: '{"QueueName":"q"}' }));
      expect(body.QueueUrl).toBe('https://jobs.example:8443/eu/000000000000/q');
    },
  );

  test('without LEASEHOLD_SECRET no such key is made or accepted, and the setting is named', async () => {
    const lacking = await startInstance(stack.database, { adminKey: KEYED.adminKey });
    const answer = await lacking.api.send('POST', '/v1/keys', { name: 'lost', scopes: ['admin'], sqs: true });
    expect(answer).toMatchObject({
      status: 409,
      body: { detail: expect.stringContaining('LEASEHOLD_SECRET') },
    });
    expect((await api.get('/v1/keys')).keys.map(({ name }) => name)).not.toContain('lost');
    expect(await refusalOf(sqsAt(lacking.url, { credentials: key.sqs }).listQueues({}))).toMatchObject({
      status: 409,
      message: expect.stringContaining('LEASEHOLD_SECRET'),
    });
  });

  test('an expired key is refused', async () => {
    const { client } = await sqsKey(stack, { expiresAt: new Date(Date.now() + 60 * MINUTE).toISOString() });
    await client.listQueues({});
    await stack.clock.advance(2 * 3600);
    await until(() =>
      client.listQueues({}).then(
        () => false,
        () => true,
      ),
    );
    expect((await refusalOf(client.listQueues({}))).message).toContain('expired');
  });
});
