import { createHash, createHmac } from 'node:crypto';
import { parseXml } from '@rgrove/parse-xml';
import { SignatureV4 } from '@smithy/signature-v4';
import { apiAt } from '../../support/index.ts';

export const KEYED = { adminKey: 'the-admin-key', secret: 'a-secret-of-at-least-32-characters' };
export const FORM = { 'content-type': 'application/x-www-form-urlencoded' };
export const target = (action) => ({
  'content-type': 'application/x-amz-json-1.0',
  'x-amz-target': `AmazonSQS.${action}`,
});
export const formOf = (fields) => new URLSearchParams(fields).toString();

/** An element as its text, or as an object with a list for each name of its children. The parser is strict. */
function plain({ children, text }) {
  const elements = children.filter((child) => child.type === 'element');
  if (elements.length === 0) return text;
  const fields = {};
  for (const child of elements) fields[child.name] = [...(fields[child.name] ?? []), plain(child)];
  return fields;
}

/** Sends a request as it is given. The answer also has `xml`, and an error's `code` and `message` in either protocol. */
export async function sendRaw(
  url,
  { method = 'POST', path = '/', query = {}, headers = {}, body = undefined },
) {
  const search = formOf(query);
  const answer = await apiAt(url).send(method, search ? `${path}?${search}` : path, body, { headers });
  const xml = String(answer.headers['content-type']).includes('xml')
    ? plain(parseXml(answer.text).root)
    : undefined;
  const code = xml?.Error?.[0].Code[0] ?? answer.headers['x-amzn-query-error']?.split(';')[0];
  return { ...answer, xml, code, message: xml?.Error?.[0].Message[0] ?? answer.body.message };
}

class Sha256 {
  #hash;
  constructor(key) {
    this.#hash = key ? createHmac('sha256', key) : createHash('sha256');
  }
  update(data) {
    this.#hash.update(data);
  }
  async digest() {
    return this.#hash.digest();
  }
}

/** AWS's own signer, for requests in the form that `sendRaw` takes. */
export function signerFor(url, credentials, options = {}) {
  const signer = new SignatureV4({
    service: 'sqs',
    region: 'us-east-1',
    sha256: Sha256,
    credentials,
    ...options,
  });
  const whole = ({ headers, ...rest }) => ({
    method: 'POST',
    path: '/',
    query: {},
    ...rest,
    headers: { host: new URL(url).host, ...headers },
  });
  return {
    sign: (request, how = {}) => signer.sign(whole(request), how),
    presign: (request, how = {}) => signer.presign(whole(request), how),
  };
}
