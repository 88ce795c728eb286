import { deepStrictEqual, ok } from 'node:assert';
import Fastify from 'fastify';
import { Compile } from 'typebox/compile';
import type { Schema } from '../../../src/contract/index.ts';
import { built, type ParameterSample, type Sample } from './samples.ts';

const { RawJson } = await built('contract/index');
const { bodyParser } = await built('http/input/body');
const { parameterParser } = await built('http/input/parameters');
const { DEFAULT_HTTP_LIMITS } = await built('http/limits');
const { serialiser } = await built('http/serialise');

export const ownReader = ({ bodySchema }: Sample): ((text: string) => unknown) =>
  bodyParser(bodySchema, DEFAULT_HTTP_LIMITS);

export function ownWriter({ answerSchema, answer }: Sample): () => string {
  const write = serialiser(answerSchema);
  return () => write(answer((text) => new RawJson(text)));
}

/** Without our own keywords. In a request, unknown fields are refused, as the service refuses them. */
function standard(schema: Schema, isRequest: boolean): object {
  const { properties, items } = schema;
  return {
    ...Object.fromEntries(Object.entries(schema).filter(([keyword]) => !keyword.startsWith('x-'))),
    ...(schema['x-nullable'] && { nullable: true }),
    ...(items && { items: standard(items, isRequest) }),
    ...(properties && {
      properties: Object.fromEntries(
        Object.entries(properties).map(([name, field]) => [name, standard(field, isRequest)]),
      ),
      ...(isRequest && { additionalProperties: false }),
    }),
  };
}

/** Fastify sets up its compilers only once a route has a schema. */
const fastify = Fastify({ ajv: { customOptions: { removeAdditional: false } } });
fastify.post('/', { schema: { body: {}, response: { 200: {} } } }, () => '');
await fastify.ready();
const ROUTE = { method: 'POST', url: '/' };

function ajvFor(schema: object, httpPart: string): (value: unknown) => unknown {
  const validate = fastify.validatorCompiler?.({ ...ROUTE, schema, httpPart });
  if (!validate) throw new Error('Fastify has no validator.');
  return validate;
}

interface Carrier {
  payload?: unknown;
  result?: unknown;
  jobs?: Carrier[];
}

/** The database takes payloads and results as text, so whoever has parsed them must write them again. */
function backToText(carrier: Carrier): void {
  if (carrier.payload !== undefined) carrier.payload = JSON.stringify(carrier.payload);
  if (carrier.result !== undefined) carrier.result = JSON.stringify(carrier.result);
  carrier.jobs?.forEach(backToText);
}

function checkedBy(isValid: (body: unknown) => unknown): (text: string) => Carrier {
  return (text) => {
    const body = JSON.parse(text);
    ok(isValid(body));
    return body;
  };
}

/** Ways to get from a sample's body to the engine's arguments. Ours is first. */
export function readers(sample: Sample): Record<string, () => unknown> {
  const schema = standard(sample.bodySchema, true);
  const compiled = Compile(schema);
  const own = ownReader(sample);
  const ajv = checkedBy(ajvFor(schema, 'body'));
  const typebox = checkedBy((body) => compiled.Check(body));
  // As in the service, the text is decoded from the bytes that arrived.
  const bytes = Buffer.from(sample.body);
  return {
    Leasehold: () => own(bytes.toString()),
    Ajv: () => backToText(ajv(bytes.toString())),
    TypeBox: () => backToText(typebox(bytes.toString())),
    'Ajv, payloads left parsed': () => ajv(bytes.toString()),
  };
}

/** Ways to check parameters and convert them from text. Each gets a copy, since Ajv converts in place. */
export function parameterReaders({ schema, given }: ParameterSample): Record<string, () => unknown> {
  const own = parameterParser(schema);
  const ajv = ajvFor(standard(schema, true), 'querystring');
  return { Leasehold: () => own({ ...given }), Ajv: () => ok(ajv({ ...given })) };
}

/** Ways to get from the engine's answer to bytes, which forces V8 to join a string's pieces. Ours is first. */
export function writers(sample: Sample): Record<string, () => Buffer> {
  const own = ownWriter(sample);
  const schema = standard(sample.answerSchema, false);
  const write = fastify.serializerCompiler?.({ ...ROUTE, schema, httpStatus: '200' });
  if (!write) throw new Error('Fastify has no serialiser.');
  const all = {
    Leasehold: () => Buffer.from(own()),
    'fast-json-stringify': () => Buffer.from(write(sample.answer(JSON.parse))),
    'JSON.stringify': () => Buffer.from(JSON.stringify(sample.answer(JSON.parse))),
  };
  for (const run of Object.values(all)) deepStrictEqual(JSON.parse(run().toString()), JSON.parse(own()));
  return all;
}
