import type { ClaimedJob } from '../../contract/index.ts';
import { LeaseholdError } from '../errors.ts';
import { unlessThrowing } from '../handlers/error-report.ts';
import { type JsonMode, parseAnswer } from '../json/parse-answer.ts';
import { bytesOf, joined } from './bytes.ts';

const TOLERANCE_SECONDS = 300;
/** Base64 of at least 24 bytes, the shortest key that Standard Webhooks allows. */
const SECRET = /^whsec_([A-Za-z0-9+/]{32,})={0,2}$/;

/** `undefined` is refused. The type has it so that an environment variable can be passed as it is. */
export type PushSecrets = string | undefined | readonly (string | undefined)[];

/** A `Headers`, or an object such as Node's `request.headers`, with names in any case. */
export type DeliveryHeaders =
  | { get(name: string): string | null | undefined }
  | Readonly<Record<string, string | readonly string[] | undefined>>;

export type PushedJob = Omit<ClaimedJob, 'leaseToken' | 'steps'>;

export interface Delivery {
  /** The `webhook-id`, which is the same on every attempt until a retry by hand. */
  id: string;
  sentAt: Date;
  job: PushedJob;
}

/** The request is not a job that the service has just signed with one of the secrets. */
export class InvalidDelivery extends LeaseholdError {
  override readonly name = 'InvalidDelivery';
}

/** Checks a delivery's signature, as Standard Webhooks defines it. */
export class Verifier {
  readonly #keys: Uint8Array<ArrayBuffer>[];
  readonly #json: JsonMode;

  /** A delivery may be signed with any one of the secrets. */
  constructor(secrets: PushSecrets, { json = 'plain' }: { json?: JsonMode } = {}) {
    const all = [secrets].flat();
    this.#keys = (all.length > 0 ? all : [undefined]).map(keyOf);
    this.#json = json;
  }

  /** Takes the body exactly as it came. Rejects with an `InvalidDelivery`. */
  async verify(body: Uint8Array | ArrayBuffer | string, headers: DeliveryHeaders): Promise<Delivery> {
    const bytes = bytesOf(body);
    const id = headerOf(headers, 'webhook-id');
    const timestamp = headerOf(headers, 'webhook-timestamp');
    const given = headerOf(headers, 'webhook-signature').split(' ');
    if (
      !/^\d{1,12}$/.test(timestamp) ||
      Math.abs(Date.now() / 1000 - Number(timestamp)) > TOLERANCE_SECONDS
    ) {
      throw new InvalidDelivery("The webhook-timestamp is not within five minutes of this host's clock.");
    }
    const signed = joined([new TextEncoder().encode(`${id}.${timestamp}.`), bytes]);
    const expected = await Promise.all(this.#keys.map((key) => signatureOf(signed, key)));
    if (!expected.some((ours) => given.some((theirs) => isSame(ours, theirs)))) {
      throw new InvalidDelivery("No signature matches. Check that the secret is this queue's push secret.");
    }
    const job = unlessThrowing(() => parseAnswer(new TextDecoder().decode(bytes), this.#json) as PushedJob);
    if (typeof job?.id !== 'string' || typeof job.queue !== 'string') {
      throw new InvalidDelivery('The body is signed, but is not a job.');
    }
    return { id, sentAt: new Date(Number(timestamp) * 1000), job };
  }
}

function keyOf(secret: unknown): Uint8Array<ArrayBuffer> {
  if (!secret) throw new TypeError('The push secret is missing. Is its environment variable set?');
  const base64 = typeof secret === 'string' ? SECRET.exec(secret.trim())?.[1] : undefined;
  if (!base64 || base64.length % 4 === 1) {
    throw new TypeError(
      'The push secret is malformed. Give it whole, as the service does: "whsec_" and base64.',
    );
  }
  return Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
}

function headerOf(headers: DeliveryHeaders, name: string): string {
  const value =
    typeof headers.get === 'function'
      ? headers.get(name)
      : Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1];
  if (!value) throw new InvalidDelivery(`The header ${name} is missing.`);
  return [value].flat().join(' ');
}

async function signatureOf(
  signed: Uint8Array<ArrayBuffer>,
  secret: Uint8Array<ArrayBuffer>,
): Promise<string> {
  const key = await crypto.subtle.importKey('raw', secret, { name: 'HMAC', hash: 'SHA-256' }, false, [
    'sign',
  ]);
  const digest = new Uint8Array(await crypto.subtle.sign('HMAC', key, signed));
  return `v1,${btoa(String.fromCharCode(...digest))}`;
}

/** Takes as long wherever they differ, so that its time tells nothing about the right signature. */
function isSame(ours: string, theirs: string): boolean {
  let difference = ours.length ^ theirs.length;
  for (let at = 0; at < ours.length; at++) difference |= ours.charCodeAt(at) ^ theirs.charCodeAt(at);
  return difference === 0;
}
