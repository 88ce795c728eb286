import type { FastifyReply, FastifyRequest } from 'fastify';
import { DEFAULT_PAGE_SIZE, type PageQuery, Problem, type Schema } from '../contract/index.ts';
import { isOutageOrTimeout } from '../db/errors.ts';
import { type Engine, engineFor } from '../engine/engine.ts';
import type { RequestKey } from '../engine/enqueue/request.ts';
import { type Grant, KEYLESS, NO_KEY } from '../engine/keys/grant.ts';
import { grantOfWatchToken } from '../engine/keys/watch-tokens.ts';
import type { Tracing } from '../tracing/exporter.ts';
import { assertReach, authorise, bearerToken, unknownKey } from './access/authorise.ts';
import type { Admission, Ticket } from './admission.ts';
import { AnswerRoom, type Answers } from './answers.ts';
import { bodyParser } from './input/body.ts';
import { decodeBody } from './input/decode.ts';
import { parameterParser } from './input/parameters.ts';
import { receiveBody } from './input/receive.ts';
import { fingerprintOf, idempotencyKeyOf } from './input/request-key.ts';
import { Slices } from './input/slices.ts';
import { LARGE_BODY, type ParsingTurns } from './input/turns.ts';
import type { HttpLimits } from './limits.ts';
import { CallerPresence } from './presence.ts';
import { problemFor } from './problems.ts';
import type { RequestLog } from './request-log.ts';
import type { Responder } from './responder.ts';
import type { Route, Services } from './route.ts';
import { inParts, serialiser } from './serialise.ts';

export interface Surroundings extends Services {
  readonly limits: HttpLimits;
  readonly admission: Admission;
  readonly answers: Answers;
  readonly parsing: ParsingTurns;
  readonly responder: Responder;
  readonly requestLog: RequestLog;
  readonly tracing: Tracing | undefined;
}

type Request = FastifyRequest<{ Params: Record<string, string>; Querystring: Record<string, string> }>;

const NO_FIELDS: Schema = { type: 'object', properties: {} };

/** Gives the engine as each key uses it, made once. */
export function enginesByGrant(engine: Engine): (grant: Grant) => Engine {
  const engines = new WeakMap<Grant, Engine>();
  return (grant) => {
    if (!engines.has(grant)) engines.set(grant, engineFor(engine, grant.caller));
    return engines.get(grant) as Engine;
  };
}

/**
 * Every step of a request, in order. They are one function and not Fastify hooks because this is the hot
 * path, and because a body must not be read before its sender is known and there is room for it.
 */
export function handlerFor(route: Route, surroundings: Surroundings) {
  const { engine, keys, metrics, streams, draining, closing, limits, responder, requestLog } = surroundings;
  const { admission, answers, parsing } = surroundings;
  const open = route.access === 'public';
  // Probes and scrapes would drown the rest.
  const tracing = route.path.startsWith('/v1/') ? surroundings.tracing : undefined;
  const traffic = route.traffic ?? 'other';
  const parseParams = route.params && parameterParser(route.params);
  // Probes add parameters of their own to health checks.
  const parseQuery = open ? undefined : parameterParser(route.query ?? NO_FIELDS);
  const parseBody = route.method === 'GET' ? undefined : bodyParser(route.body ?? NO_FIELDS, limits);
  const parseItems =
    route.items && bodyParser(route.body as Schema, { ...limits, itemAlone: route.items.alone });
  const serialise = inParts(route.contentType ? String : serialiser(route.response));
  const contentType = route.contentType ?? 'application/json; charset=utf-8';
  const engineOf = enginesByGrant(engine);

  async function parseInTurns(bytes: Buffer, keyId: string, parse = parseBody): Promise<unknown> {
    const turn = (): Promise<void> => parsing.wait(keyId);
    await turn();
    const text = decodeBody(bytes);
    return new Slices().parse((slices) => parse?.(text, slices), turn);
  }

  /** Reads a refused body again, in case only some of its items are at fault. In turns, since refusals are slow to word. */
  async function parseAgain(bytes: Buffer, keyId: string, refusal: unknown): Promise<unknown> {
    if (!parseItems || !(refusal instanceof Problem)) throw refusal;
    const body = await parseInTurns(bytes, keyId, parseItems);
    if (!route.items?.areIndependent(body)) throw refusal;
    return body;
  }

  return async (request: Request, reply: FastifyReply): Promise<void> => {
    // Large answers need this, and one-job calls gain a few percent from it. See bench/http-layer.md.
    const response = reply.hijack().raw;
    const started = performance.now();
    const trace = tracing?.begin(route, request.raw);
    let grant: Grant | undefined;
    let params: unknown;
    let ticket: Ticket | undefined;
    let room: AnswerRoom | undefined;
    let failure: { error: unknown } | undefined;
    try {
      if (open) grant = NO_KEY;
      else if (route.streams && request.query.token) {
        grant = await grantOfWatchToken(surroundings, String(request.query.token), request.params.id ?? '');
      } else if (keys === null) grant = KEYLESS;
      else {
        const token = bearerToken(request.headers);
        grant = keys.recognise(token) ?? (await keys.lookUp(token));
        if (!grant) throw unknownKey();
      }
      authorise(route, grant);

      const { caller, key } = grant;
      params = parseParams?.(request.params);
      const query = parseQuery?.(request.query);
      assertReach(caller, params);
      assertReach(caller, query);
      const idempotencyKey = route.repeatable ? idempotencyKeyOf(request.headers) : undefined;

      const { keyId } = caller;
      ticket = open ? admission.ticket(traffic, keyId) : admission.admit(traffic, keyId);
      let bytes = parseBody && (await receiveBody(request.raw, ticket));
      let body: unknown;
      let requestKey: RequestKey | undefined;
      if (bytes) {
        try {
          body =
            bytes.length > LARGE_BODY ? await parseInTurns(bytes, keyId) : parseBody?.(decodeBody(bytes));
        } catch (refusal) {
          body = await parseAgain(bytes, keyId, refusal);
        }
        if (idempotencyKey !== undefined) {
          const fingerprint = await fingerprintOf(route.operationId, request.params.queue ?? '', bytes);
          requestKey = { key: idempotencyKey, fingerprint };
        }
      }
      // Or it would stay in memory beside its text until the answer.
      bytes = undefined;

      room = new AnswerRoom(answers, route, keyId, response);
      if (route.itemBytes)
        await room.waitFor(route.itemBytes * ((query as PageQuery).limit ?? DEFAULT_PAGE_SIZE));

      const presence = new CallerPresence(response, grant);
      const call = {
        engine: engineOf(grant),
        keys,
        metrics,
        streams,
        draining,
        closing,
        caller,
        key,
        params,
        query,
        body,
        requestKey,
        presence,
        ticket,
        room,
        grant,
        response,
      };
      const parts = serialise(await (trace ? trace.handle(call, route.handle) : route.handle(call)));
      // An answer that asked for no room is in proportion to its request, and takes that one's place.
      if (room.asked || route.streams) ticket.release();
      if (!route.streams) responder.succeed(response, contentType, parts, room.asked ? room : ticket);
    } catch (error) {
      if (route.uncheckedAnswer && !grant && isOutageOrTimeout(error)) {
        response.writeHead(200, { 'content-type': contentType }).end(route.uncheckedAnswer);
      } else failure = { error };
      ticket?.release();
      room?.release();
    }

    const facts = { route, keyId: grant?.key.id, params, seconds: (performance.now() - started) / 1000 };
    if (failure) {
      const problem = problemFor(failure.error);
      responder.refuse(response, problem);
      requestLog.failed(facts, problem, failure.error);
      trace?.end(response.statusCode, params, problem.code);
    } else {
      requestLog.succeeded(facts);
      trace?.end(response.statusCode, params);
    }
    metrics?.observeRequest(route.operationId, response.statusCode, facts.seconds);
  };
}
