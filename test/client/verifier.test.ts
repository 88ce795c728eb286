import { afterEach, expect, test, vi } from 'vitest';
import { InvalidDelivery, Receiver, Verifier } from '../../src/client/index.ts';
import { delivery, SECRET, secretOf } from './deliveries.ts';

const verify = ({ body, headers }, secrets = SECRET) => new Verifier(secrets).verify(body, headers);

afterEach(() => vi.useRealTimers());

test('a delivery gives its job and its id, from any form of body and headers', async () => {
  const { body, headers } = delivery({ payload: 'ü' });
  const shouted = Object.fromEntries(
    Object.entries(headers).map(([name, one]) => [name.toUpperCase(), [one]]),
  );
  for (const request of [
    { body, headers },
    { body: Buffer.from(body), headers: new Headers(headers) },
    { body: new TextEncoder().encode(body).buffer, headers: shouted },
  ]) {
    expect(await verify(request)).toMatchObject({ id: 'msg_1', job: { id: '7', payload: 'ü' } });
  }
  await expect(verify({ body: JSON.parse(body), headers })).rejects.toThrow(/raw body/);
});

test('any of the signatures may match any of the secrets', async () => {
  const request = delivery({}, { secrets: [secretOf('new'), SECRET] });
  await verify(request, [secretOf('other'), `${SECRET}\n`]);
  await expect(verify(request, [secretOf('other')])).rejects.toThrow(InvalidDelivery);
});

test('a delivery is good for five minutes, both ways', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: 2_000_000_000_000 });
  for (const skew of [-300, 300]) await verify(delivery({}, { skew }));
  for (const skew of [-301, 301])
    await expect(verify(delivery({}, { skew }))).rejects.toThrow(/five minutes/);
});

test.each([
  [undefined, /missing/],
  ['', /missing/],
  [[], /missing/],
  [[SECRET, undefined], /missing/],
  ['whsec_', /malformed/],
  ['whsec_c2hvcnQ=', /malformed/],
  [SECRET.slice('whsec_'.length), /malformed/],
  [`"${SECRET}"`, /malformed/],
  [7, /malformed/],
])('the secret %j is refused at once, and is not shown', (secret, complaint) => {
  for (const make of [() => new Verifier(secret), () => new Receiver({ secret, handler() {} })]) {
    expect(make).toThrow(complaint);
    expect(make).not.toThrow(SECRET.slice(6, 20));
  }
});
