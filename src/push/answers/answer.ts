import type { IncomingHttpHeaders } from 'node:http';

/** What came back, which may be nothing. */
export interface Answer {
  /** 0 if none came. */
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
  /** Why it is not whole. With `no room`, the time ran out while the service itself had stopped reading. */
  readonly cut: Error | 'timeout' | 'too large' | 'no room' | undefined;
}

export const isSuccess = (status: number): boolean => status >= 200 && status < 300;

/** Of a header that came more than once, the first. */
export function headerOf({ headers }: Answer, name: string): string {
  const value = headers[name] ?? '';
  return (typeof value === 'string' ? value : (value[0] ?? '')).trim();
}
