import type { Transport } from './transport.ts';

/** Sends through `fetch`: the default everywhere but on Node. */
export function fetchTransport(send: typeof fetch = (url, init) => fetch(url, init)): Transport {
  return async ({ url, ...init }) => {
    // Following a redirect would turn a POST into a GET.
    const response = await send(url, { ...init, redirect: 'manual' });
    return {
      status: response.status,
      retryAfter: response.headers.get('retry-after'),
      text: await response.text(),
    };
  };
}
