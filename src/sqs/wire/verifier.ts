import { createHmac, hash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { Grant } from '../../engine/keys/grant.ts';
import type { KeyRing } from '../../engine/keys/key-ring.ts';
import type { Secrets } from '../../engine/keys/secrets.ts';
import { secretAccessKeyOf } from '../../engine/keys/sqs-credentials.ts';
import { SqsError } from '../errors.ts';
import type { Form } from './form.ts';
import { ALGORITHM, type Signature } from './signature.ts';

/** For each API key. A client needs one a day for each region. */
const MOST_SIGNING_KEYS = 16;

export interface SignedRequest {
  readonly method: string;
  /** As it arrived, with any prefix. */
  readonly path: string;
  readonly query: Form;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

const hmac = (key: Buffer | string, text: string): Buffer => createHmac('sha256', key).update(text).digest();

/**
 * Checks signatures. AWS's @smithy/signature-v4 only makes them: checking with it means rebuilding each request and
 * signing that, at three times the cost and with 8 MB more to install. The tests sign with it.
 */
export class Verifier {
  readonly #keys: KeyRing;
  readonly #secrets: Secrets;
  readonly #publicUrl: URL | undefined;
  /** By scope. Only a good signature adds one. */
  readonly #signingKeys = new WeakMap<Grant, Map<string, Buffer>>();

  constructor(keys: KeyRing, secrets: Secrets, publicUrl: string | undefined) {
    this.#keys = keys;
    this.#secrets = secrets;
    this.#publicUrl = publicUrl === undefined ? undefined : new URL(publicUrl);
  }

  /** The key that a signature claims to be from. */
  async claimant({ accessKeyId }: Signature): Promise<Grant> {
    const grant =
      this.#keys.recogniseAccessKeyId(accessKeyId) ?? (await this.#keys.lookUpAccessKeyId(accessKeyId));
    if (grant) return grant;
    throw new SqsError(
      'InvalidClientTokenId',
      'The access key id is not known. It may be mistyped, or have been revoked. Credentials come from POST /v1/keys with "sqs": true, on a service that has LEASEHOLD_SECRET.',
    );
  }

  /** Throws unless the claimant signed this request. */
  async verify(claimant: Grant, signature: Signature, request: SignedRequest): Promise<void> {
    const { accessKeyId, scope } = signature;
    const known = this.#signingKeys.get(claimant)?.get(scope);
    const key =
      known ??
      (scope
        .split('/')
        .reduce<Buffer | string>(
          hmac,
          `AWS4${await secretAccessKeyOf(this.#secrets, accessKeyId)}`,
        ) as Buffer);
    const bodyHash = hash('sha256', request.body);
    const wasSentTo = (host: string, path: string): boolean =>
      timingSafeEqual(sign(key, signature, request, { host, path, bodyHash }), signature.digest);

    const { host = '' } = request.headers;
    if (!wasSentTo(host, request.path) && !this.#wasSentElsewhere(host, request.path, wasSentTo)) {
      throw new SqsError(
        'SignatureDoesNotMatch',
        'The signature does not match the request. Check the secret access key, and that every instance has the same LEASEHOLD_SECRET. Behind a proxy that changes the Host or the path, set LEASEHOLD_PUBLIC_URL.',
      );
    }
    if (!known) this.#remember(claimant, scope, key);
  }

  /** Tries the other spellings of its address. Most signers drop doubled slashes, and a proxy may change more. */
  #wasSentElsewhere(host: string, path: string, wasSentTo: (host: string, path: string) => boolean): boolean {
    const tidy = path.replace(/\/+/g, '/');
    const prefix = this.#publicUrl?.pathname.replace(/\/$/, '') ?? '';
    const paths = new Set([path, tidy, prefix + tidy, tidy === '/' && prefix !== '' ? prefix : tidy]);
    const hosts = new Set([host, host.replace(/:(80|443)$/, ''), this.#publicUrl?.host ?? host]);
    return [...hosts].some((otherHost) => [...paths].some((otherPath) => wasSentTo(otherHost, otherPath)));
  }

  #remember(grant: Grant, scope: string, key: Buffer): void {
    const kept = this.#signingKeys.get(grant) ?? new Map<string, Buffer>();
    if (kept.size >= MOST_SIGNING_KEYS) kept.clear();
    this.#signingKeys.set(grant, kept.set(scope, key));
  }
}

function sign(
  key: Buffer,
  { time, scope, signedHeaders }: Signature,
  { method, query, headers }: SignedRequest,
  { host, path, bodyHash }: { host: string; path: string; bodyHash: string },
): Buffer {
  let text = `${method}\n${path === '/' ? path : path.split('/').map(encode).join('/')}\n${canonicalQuery(query)}\n`;
  for (const name of signedHeaders) {
    const value = name === 'host' ? host : headers[name];
    text += `${name}:${typeof value === 'string' ? value.replace(/[ \t]+/g, ' ') : ''}\n`;
  }
  text += `\n${signedHeaders.join(';')}\n${bodyHash}`;
  // Node reads each byte of a header as one character.
  return hmac(key, `${ALGORITHM}\n${time}\n${scope}\n${hash('sha256', Buffer.from(text, 'latin1'))}`);
}

function canonicalQuery(query: Form): string {
  // A space sorts before all that is left after encoding, so the pairs go by name and then by value.
  return query
    .filter(([name]) => name !== 'X-Amz-Signature')
    .map(([name, value]) => `${encode(name)} ${encode(value)}`)
    .sort()
    .join('&')
    .replaceAll(' ', '=');
}

const encode = (text: string): string =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
