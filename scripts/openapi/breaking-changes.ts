// Why not oasdiff: it compares what a reference points to, and not its name. When a field stops using a named
// schema that is still in the document, for a copy that is inline or has another name, oasdiff 1.39.0 reports
// nothing at any level. The wire is the same, but the field changes its type in generated clients. With
// `api-operation-id-removed` raised to an error and `--fail-on WARN`, it finds every other case in
// test/http/breaking-changes.test.ts.
import { type Direction, type Schema, schemaBreaks } from './schema-changes.ts';

interface Carrier {
  required?: boolean;
  content: Record<string, { schema: Schema }>;
}

interface Operation {
  operationId: string;
  tags?: string[];
  security?: unknown[];
  parameters?: { name: string; in: string; required?: boolean; schema: Schema }[];
  requestBody?: Carrier;
  responses: Record<string, Carrier>;
}

export interface Document {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

type Compare = (at: string, before: Schema, after: Schema, direction: Direction) => Iterable<string>;

/** What in `next` would break a client that was written for, or generated from, `released`. */
export function breakingChanges(released: Document, next: Document): string[] {
  const schemas = { oldSchemas: released.components.schemas, newSchemas: next.components.schemas };
  const compare: Compare = (at, before, after, direction) =>
    schemaBreaks(at, before, after, { ...schemas, direction });

  return Object.entries(released.paths).flatMap(([path, operations]) =>
    Object.entries(operations).flatMap(([method, before]) => {
      const after = next.paths[path]?.[method];
      const breaks = after ? [...operationBreaks(before, after, compare)] : ['it was removed'];
      return breaks.map((what) => `${method.toUpperCase()} ${path}: ${what}`);
    }),
  );
}

function* operationBreaks(before: Operation, after: Operation, compare: Compare): Generator<string> {
  // Generated clients name their methods and modules after these.
  if (before.operationId !== after.operationId) yield 'its operationId changed';
  if (before.tags?.[0] !== after.tags?.[0]) yield 'its tag changed';
  if (before.security?.length === 0 && after.security?.length !== 0) yield 'it now needs a key';

  yield* compare('parameters', parametersOf(before), parametersOf(after), 'request');
  if (after.requestBody?.required && !before.requestBody?.required) yield 'the body became required';
  yield* carrierBreaks('body', before.requestBody, after.requestBody, 'request', compare);
  for (const [status, answer] of Object.entries(before.responses)) {
    const successor = after.responses[status];
    // A refusal that is no longer given harms nobody.
    if (successor || status === '200') yield* carrierBreaks(status, answer, successor, 'answer', compare);
  }
}

function* carrierBreaks(
  at: string,
  before: Carrier | undefined,
  after: Carrier | undefined,
  direction: Direction,
  compare: Compare,
): Generator<string> {
  for (const [type, { schema }] of Object.entries(before?.content ?? {})) {
    const successor = after?.content[type];
    if (successor) yield* compare(at, schema, successor.schema, direction);
    else yield `${at} is no longer ${type}`;
  }
}

function parametersOf({ parameters = [] }: Operation): Schema {
  return {
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
}
