import type { FastifyReply, FastifyRequest, onRequestHookHandler } from 'fastify';
import { withAudit } from '../../engine/audit/record.ts';
import type { Grant } from '../../engine/keys/grant.ts';
import type { SqsCall } from '../../sqs/call.ts';
import { SqsError } from '../../sqs/errors.ts';
import { QueueBook } from '../../sqs/queue-book.ts';
import { isSqsRequest, protocolOf } from '../../sqs/wire/recognise.ts';
import { errorReply, sqsErrorFor, successReply } from '../../sqs/wire/replies.ts';
import { SqsRequest } from '../../sqs/wire/request.ts';
import { regionOf } from '../../sqs/wire/signature.ts';
import { authorise } from '../access/authorise.ts';
import type { Ticket } from '../admission.ts';
import { AnswerRoom } from '../answers.ts';
import { enginesByGrant, type Surroundings } from '../handler.ts';
import { CallerPresence } from '../presence.ts';
import { problemFor } from '../problems.ts';
import { baseUrlOf } from './base-url.ts';
import { operationOf, paramsOf } from './operation.ts';
import { type Received, Reception } from './reception.ts';

/**
 * Takes the requests that are meant for SQS, and lets the rest go on. It is a hook and not a route, because it shares
 * `GET /` with the dashboard, and what is not meant for it must stay a 404.
 */
export function sqsHook(surroundings: Surroundings, publicUrl: string | undefined): onRequestHookHandler {
  const { admission, answers, responder, requestLog, metrics, tracing } = surroundings;
  const reception = new Reception(surroundings, publicUrl);
  const engineOf = enginesByGrant(surroundings.engine);
  const queues = new QueueBook();

  /** The steps of `handlerFor`, in the order that a signature allows. */
  async function serve(http: FastifyRequest, reply: FastifyReply): Promise<void> {
    const response = reply.hijack().raw;
    const started = performance.now();
    const protocol = protocolOf(http.raw);
    const sender: { grant?: Grant } = {};
    const trace = tracing?.begin(operationOf(undefined), http.raw);
    let request: SqsRequest | undefined;
    let params: object | undefined;
    let ticket: Ticket | undefined;
    let room: AnswerRoom | undefined;
    let failure: { error: unknown } | undefined;
    try {
      request = new SqsRequest(http.raw);
      const received = await reception.receive(http, request, sender);
      const grant = sender.grant as Grant;
      const { caller, key } = grant;
      const operation = operationOf(received);
      params = paramsOf(received.input);
      authorise(received.action, grant);
      ticket = admission.admit(operation.traffic ?? 'other', caller.keyId);
      ticket.addBytes(received.bytes);
      room = new AnswerRoom(answers, operation, caller.keyId, response);

      const call = {
        engine: engineOf(grant),
        queues,
        caller,
        key,
        presence: new CallerPresence(response, grant),
        room,
        ticket,
        baseUrl: publicUrl ?? baseUrlOf(http),
        region: regionOf(http.headers, request.query),
        params,
      };
      const handle = (traced: SqsCall): Promise<object> => act(traced, received, operation.operationId);
      const output = await (trace ? trace.of(operation).handle(call, handle) : handle(call));
      const answer = successReply(protocol, received.name, output);
      // An answer that asked for no room is in proportion to its request, and takes that one's place.
      if (room.asked) ticket.release();
      responder.reply(response, answer, room.asked ? room : ticket);
    } catch (error) {
      failure = { error };
      ticket?.release();
      room?.release();
    }

    const route = operationOf(request?.named);
    const facts = {
      route,
      keyId: sender.grant?.key.id,
      params,
      seconds: (performance.now() - started) / 1000,
    };
    let code: string | undefined;
    if (failure) {
      const cause = failure.error instanceof SqsError ? failure.error : problemFor(failure.error);
      const refusal = cause instanceof SqsError ? cause : sqsErrorFor(cause);
      code = cause.code;
      responder.reply(response, errorReply(protocol, refusal));
      requestLog.failed(facts, { status: refusal.status, code }, failure.error);
    } else requestLog.succeeded(facts);
    trace?.of(route).end(response.statusCode, params, code);
    metrics?.observeRequest(route.operationId, response.statusCode, facts.seconds);
  }

  return (request, reply, proceed) => {
    if (isSqsRequest(request.raw)) serve(request, reply).catch(() => reply.raw.destroy());
    else proceed();
  };
}

/** Does the action, with its `change` put on record. */
function act(call: SqsCall, { action, input }: Received, operationId: string): Promise<object> {
  const change = action.change?.(call, input);
  const run = (): Promise<object> => action.handle(call, input);
  return change ? withAudit(call.engine, call.key, { action: operationId, ...change, run }) : run();
}
