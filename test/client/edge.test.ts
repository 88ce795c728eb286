import { expect, test, vi } from 'vitest';
import { SECRET } from './deliveries.ts';

test('a receiver and a client are made without random values, which edge runtimes refuse outside a request', async () => {
  const random = vi.spyOn(crypto, 'getRandomValues');
  vi.resetModules();
  const { Leasehold, Receiver } = await import('../../src/client/index.ts');
  new Receiver({ secret: SECRET, client: new Leasehold(), handler() {} });
  expect(random).not.toHaveBeenCalled();
  random.mockRestore();
});
