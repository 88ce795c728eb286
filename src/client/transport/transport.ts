export interface HttpRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body: string | undefined;
  signal: AbortSignal;
}

export interface HttpResponse {
  status: number;
  /** The `Retry-After` header. */
  retryAfter: string | null;
  text: string;
}

/** Sends one request, once. It rejects only when no whole answer came. */
export type Transport = (request: HttpRequest) => Promise<HttpResponse>;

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
