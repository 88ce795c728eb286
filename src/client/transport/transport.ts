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
