import type {
  ChildJob,
  CompleteItem,
  CompleteResult,
  FailItem,
  FailResult,
  ReleaseItem,
  ReleaseResult,
} from '../../contract/index.ts';
import { isRefusedContent } from '../errors.ts';
import { snapshot } from '../json/json-text.ts';
import type { Attempt } from './attempt.ts';
import { Batcher } from './batcher.ts';
import { errorReport } from './error-report.ts';
import { FailJob, type FailOptions, type ReleaseOptions } from './handler.ts';
import type { Link } from './link.ts';
import type { Outcome } from './options.ts';

const MAX_BODY_BYTES = 32 * 1024 * 1024;

/** Ends attempts. Whatever the service refuses is reported again in a plainer form, so no job is left hanging. */
export class Reports {
  readonly completions: Batcher<CompleteItem, CompleteResult>;
  readonly #failures: Batcher<FailItem, FailResult>;
  readonly #releases: Batcher<ReleaseItem, ReleaseResult>;
  readonly #link: Link;

  constructor(link: Link) {
    const { leases } = link.client;
    this.#link = link;
    this.completions = new Batcher((items) =>
      link.persist((options) => leases.completeBatch(items, options)),
    );
    this.#failures = new Batcher((items) => link.persist((options) => leases.failBatch(items, options)));
    const release = (items: ReleaseItem[]): Promise<ReleaseResult[]> =>
      link.persist((options) => leases.releaseBatch(items, options));
    this.#releases = new Batcher((items) =>
      release(items).catch((error: unknown) => {
        // An earlier release of the service does not know the field.
        if (!isRefusedContent(error) || !items.some((item) => item.keepPlace)) throw error;
        return release(items.map((item) => ({ ...item, keepPlace: undefined })));
      }),
    );
  }

  async complete(attempt: Attempt, value: unknown): Promise<Outcome> {
    let completion: Completion;
    try {
      completion = completionOf(attempt, value);
    } catch (error) {
      return this.#failForResult(attempt, errorReport(error).message);
    }
    let answer: Answer;
    // Not `.catch`, which would cost every job another promise.
    try {
      answer = await this.completions.add(completion.item, completion.size);
    } catch (error) {
      answer = asRefusal(error);
    }
    return isRefusal(answer) ? this.#failForResult(attempt, answer.detail) : outcome('completed', answer);
  }

  async fail(attempt: Attempt, thrown: unknown): Promise<Outcome> {
    const error = errorReport(thrown);
    const { retryable, retryAfterSeconds }: FailOptions = thrown instanceof FailJob ? thrown.options : {};
    const size = error.message.length + (error.stack?.length ?? 0);
    const plain = { ...attempt.lease, error, retryable: retryable !== false };
    let answer = await this.#failures.add({ ...plain, retryAfterSeconds }, size).catch(asRefusal);
    if (isRefusal(answer)) {
      this.#link.warn(new Error(`The failure of job ${plain.id} was refused: ${answer.detail}`));
      answer = await this.#failures.add(plain, size);
    }
    return { ...outcome('failed', answer), error };
  }

  async release(attempt: Attempt, { delaySeconds, hold }: ReleaseOptions = {}): Promise<Outcome> {
    const answer = await this.#releases.add({ ...attempt.lease, delaySeconds, hold }).catch(asRefusal);
    if (!isRefusal(answer)) return outcome('released', answer);
    // Released without its delay, the job would come straight back, for ever.
    return this.fail(
      attempt,
      new FailJob(`The release was refused: ${answer.detail}`, { code: 'invalid_release' }),
    );
  }

  /** For a job that never started here. */
  async putBack({ lease }: Attempt): Promise<Outcome> {
    return outcome('released', await this.#releases.add({ ...lease, keepPlace: true }));
  }

  /** Running it again would repeat its effects and end the same way. */
  #failForResult(attempt: Attempt, detail: string | undefined): Promise<Outcome> {
    const message = `The handler finished, but its result or children cannot be stored: ${detail}`;
    return this.fail(attempt, new FailJob(message, { code: 'invalid_result', retryable: false }));
  }
}

interface Completion {
  item: CompleteItem;
  size: number;
}

/** Serialised now, so that a value that cannot be sent fails its own job and not its batch. */
function completionOf({ lease, children }: Attempt, value: unknown): Completion {
  if (value === undefined && !children) return { item: lease, size: 0 };
  const result = value === undefined ? undefined : snapshot(value);
  const childrenText = children && snapshot(children);
  const text = (result?.text ?? '') + (childrenText?.text ?? '');
  // A server may cut such a request off without an answer, which would look like an outage.
  if (text.length * 3 > MAX_BODY_BYTES && new TextEncoder().encode(text).length > MAX_BODY_BYTES - 4096) {
    throw new RangeError('they are larger than the 32 MiB of a request');
  }
  return { item: { ...lease, result, children: childrenText as ChildJob[] | undefined }, size: text.length };
}

type Answer = Pick<FailResult, 'ok' | 'code' | 'detail' | 'state'>;

function asRefusal(error: unknown): Answer {
  if (isRefusedContent(error)) return { ok: false, code: 'invalid_request', detail: error.message };
  throw error;
}

function isRefusal({ ok, code }: Answer): boolean {
  return !ok && code !== 'lease_lost' && code !== 'not_found';
}

function outcome(kind: Outcome['kind'], { ok, state }: Answer): Outcome {
  return ok ? { kind, state } : { kind: 'lost' };
}
