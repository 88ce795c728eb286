import type { ClaimedJob } from '../../contract/index.ts';
import type { Leasehold } from '../client.ts';
import { errorReport } from '../handlers/error-report.ts';
import { Notices } from '../handlers/notices.ts';
import { type Handlers, Routes } from '../handlers/routes.ts';
import { Runner } from '../handlers/runner.ts';
import type { Middleware } from '../middleware.ts';
import type { StepContext } from '../steps/context.ts';
import { Attempt } from '../worker/attempt.ts';
import { type ClaimReading, claimReading } from '../worker/claim-reading.ts';
import { type Answer, plain } from './answers.ts';
import { fromFetch, type Incoming, readUpTo } from './incoming.ts';
import { fromNode, type NodeRequest, type NodeResponse, sendToNode } from './node.ts';
import { runPushed } from './run.ts';
import { InvalidDelivery, type PushSecrets, Verifier } from './verifier.ts';

/** Room for a payload and a checkpoint at the service's default limits. */
const MAX_BODY_BYTES = 4 * 1024 * 1024;
const BODY_IS_GONE =
  'The raw body has been read already, so its signature cannot be checked. ' +
  'Put the receiver before any body parser, such as express.json().';

export interface ReceiverOptions<Payloads = Record<string, unknown>> extends Handlers<Payloads, StepContext> {
  /** The queue's push secret, or several, of which any may have signed. */
  secret: PushSecrets;
  /** Lends its middleware and its `json`. No call is made with it. */
  client?: Leasehold;
  /** Inside the client's own. The first is the outermost. */
  middleware?: readonly Middleware[];
  /** A larger request is refused before it is verified. Default 4 MiB. */
  maxBodyBytes?: number;
}

/** Serves handlers over HTTP, to a queue that pushes its jobs. Its two methods are bound, and never reject. */
export class Receiver<Payloads = Record<string, unknown>> {
  readonly #verifier: Verifier;
  readonly #reading: ClaimReading;
  readonly #runner: Runner;
  readonly #maxBodyBytes: number;

  constructor(options: ReceiverOptions<Payloads>) {
    const { secret, client, maxBodyBytes = MAX_BODY_BYTES } = options;
    if (!Number.isSafeInteger(maxBodyBytes) || maxBodyBytes < 1) {
      throw new RangeError(
        `\`maxBodyBytes\` must be a whole number of at least 1, but is ${String(maxBodyBytes)}.`,
      );
    }
    const routes = new Routes(options as Handlers, 'behind this URL');
    const middleware = (client?.middleware ?? []).concat(options.middleware ?? []);
    const notices = new Notices('receiver');
    this.#reading = claimReading(client?.json ?? 'plain', routes.taskNames);
    this.#verifier = new Verifier(secret, { json: this.#reading.json });
    this.#runner = new Runner(routes, middleware, notices, { guardProcess: false });
    this.#maxBodyBytes = maxBodyBytes;
  }

  /** For serverless and edge runtimes, and any server that speaks `Request` and `Response`. */
  readonly fetch = async (request: Request): Promise<Response> => {
    const { body, ...init } = await this.#answer(fromFetch(request));
    return new Response(body, init);
  };

  /** For `createServer` of node:http, or a route of Express. */
  readonly node = async (request: NodeRequest, response: NodeResponse): Promise<void> => {
    sendToNode(await this.#answer(fromNode(request, response)), request, response);
  };

  async #answer(request: Incoming): Promise<Answer> {
    if (request.method !== 'POST') return plain(405, 'Jobs come by POST.', { allow: 'POST' });
    if (!request.chunks) return plain(500, BODY_IS_GONE);
    try {
      const body = await readUpTo(request.chunks, this.#maxBodyBytes);
      if (!body) return plain(413, `The body is over this receiver's limit of ${this.#maxBodyBytes} bytes.`);
      const { job, sentAt } = await this.#verifier.verify(body, request.headers);
      const [claimed] = this.#reading.adapt([{ ...job, leaseToken: '' }]);
      const attempt = new Attempt(claimed as ClaimedJob, performance.now());
      return await runPushed(this.#runner, attempt, sentAt, request);
    } catch (error) {
      if (error instanceof InvalidDelivery) return plain(401, error.message);
      return plain(400, `The request could not be read: ${errorReport(error).message}`);
    }
  }
}
