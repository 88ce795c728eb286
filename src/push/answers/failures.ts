// What a failed attempt records. Any key that reads jobs sees it, so it has nothing of the URL.
import { unescape as percentDecoded } from 'node:querystring';
import type { ErrorReport } from '../../contract/index.ts';
import { DialError } from '../network/dial.ts';
import { basicCredentials } from '../target.ts';
import type { Answer } from './answer.ts';
import { textOf } from './body.ts';

const CHARACTERS_SHOWN = 1000;
const MOST_UNPACKED = 65_536;
const CLOSED = ['ECONNRESET', 'EPIPE', 'ECONNABORTED', 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH'];

export const ADDRESS_REFUSED = 'address_refused';

export function isClosed({ code = '', message }: NodeJS.ErrnoException): boolean {
  return CLOSED.includes(code) || (code === 'UND_ERR_SOCKET' && message.endsWith('closed'));
}

export function statusFailure(answer: Answer, url: URL): ErrorReport {
  const { status } = answer;
  const start = withoutUrl(textOf(answer, MOST_UNPACKED) ?? '', url).trim();
  const shown = start.length > CHARACTERS_SHOWN ? `${start.slice(0, CHARACTERS_SHOWN)}…` : start;
  const redirect = status >= 300 && status < 400 ? ', a redirect, which is not followed' : '';
  const message = `The receiver answered ${status}${redirect}${shown ? `: ${shown}` : '.'}`;
  return { code: `http_${status}`, message };
}

/** `limit` names the setting that ran out. */
export function timeoutFailure({ status }: Answer, limit: string): ErrorReport {
  const what = status === 0 ? 'did not answer' : `began to answer ${status}, but did not finish`;
  return { code: 'timeout', message: `The receiver ${what} within ${limit}.` };
}

export function networkFailure(error: NodeJS.ErrnoException): ErrorReport {
  if (error instanceof DialError) return dialFailure(error);
  if (isClosed(error)) {
    return {
      code: 'connection_closed',
      message: 'The receiver closed the connection before it had answered in full.',
    };
  }
  if (error.code?.startsWith('ERR_SSL')) return dialFailure(new DialError('tls', error));
  if (error.syscall) return { code: 'connection_failed', message: `The connection failed (${error.code}).` };
  const why =
    error.code === 'UND_ERR_HEADERS_OVERFLOW' ? 'has too many bytes of headers' : 'is not valid HTTP/1.1';
  return { code: 'bad_answer', message: `The receiver's answer ${why}.` };
}

function dialFailure({ stage, reason }: DialError): ErrorReport {
  const why = reason ? ` (${reason})` : '';
  switch (stage) {
    case 'guard':
      return {
        code: ADDRESS_REFUSED,
        message:
          '`push.url` leads to an address that is not public. To call it, list its range in LEASEHOLD_PUSH_ALLOW.',
      };
    case 'lookup':
      return {
        code: 'name_not_resolved',
        message: `The host name of \`push.url\` could not be resolved${why}.`,
      };
    case 'tls':
      return {
        code: 'tls_failed',
        message: `No verified TLS connection could be made to the receiver${why}.`,
      };
    case 'connect':
      return { code: 'connection_failed', message: `No connection could be made to the receiver${why}.` };
  }
}

/** Error pages often quote the request. Short and plain parts of a path are left, since they are common words. */
function withoutUrl(text: string, url: URL): string {
  const { host, hostname, pathname, search, username, password } = url;
  const values = search.split(/[?&]/).map((pair) => pair.slice(pair.indexOf('=') + 1));
  const segments = pathname.split('/').filter((segment) => !/^[a-z]{0,11}$/.test(segment));
  const whole = [pathname + search, pathname, search.slice(1), host, hostname.includes('.') ? hostname : ''];
  const parts = [...whole, ...values, ...segments, username, password, basicCredentials(url) ?? '']
    .flatMap((part) => [part, percentDecoded(part), encodeURIComponent(part)])
    .filter((part) => part.length >= 4)
    .sort((a, b) => b.length - a.length);
  return parts.reduce((rest, part) => rest.replaceAll(part, '[hidden]'), text);
}
