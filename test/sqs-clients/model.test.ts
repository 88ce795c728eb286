import * as sdk from '@aws-sdk/client-sqs';
import { expect, test } from 'vitest';
import { ACTIONS } from '../../src/sqs/actions.ts';
import { ERRORS, SqsError } from '../../src/sqs/errors.ts';
import { SHAPES } from '../../src/sqs/wire/shapes.ts';
import { environment, oldPython, python } from './support.ts';

const PRINT_MODEL = `import json, botocore.loaders
print(json.dumps(botocore.loaders.Loader().load_service_model("sqs", "service-2")))`;

// It makes no call, so no endpoint is given.
const [json, query] = await Promise.all(
  [python, oldPython].map(async (run) => JSON.parse(await run(environment(''), '-c', PRINT_MODEL))),
);

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));

/**
 * A model's shape, written as `ours` writes it. Only the Query model has the names of lists and maps, and only an
 * input's required members matter.
 */
function theirs(model, { shape, locationName }, isInput) {
  const { type, members, required = [], member, key, value } = model.shapes[shape];
  const inQuery = (names) => (model === query ? names : {});
  if (type === 'list') {
    return { item: theirs(model, member, isInput), ...inQuery({ queryName: member.locationName }) };
  }
  if (type === 'map') {
    const queryName = locationName ?? model.shapes[shape].locationName;
    return { value: theirs(model, value, isInput), ...inQuery({ queryName, keyName: key.locationName }) };
  }
  if (type !== 'structure') return { type: type === 'long' ? 'integer' : type };
  return mapValues(members, (each, name) => ({
    ...theirs(model, each, isInput),
    required: isInput && required.includes(name),
  }));
}

function ours(model, shape, isInput) {
  if (typeof shape === 'string') return { type: shape === 'content' ? 'string' : shape };
  const { members, item, value, ...names } = shape;
  if (members) {
    return Object.fromEntries(
      members.map(({ name, shape, required }) => [
        name,
        { ...ours(model, shape, isInput), required: isInput && required },
      ]),
    );
  }
  return {
    ...(item ? { item: ours(model, item, isInput) } : { value: ours(model, value, isInput) }),
    ...(model === query && names),
  };
}

const theirActions = (model) =>
  mapValues(model.operations, ({ input, output }) => ({
    input: theirs(model, input, true),
    output: output && theirs(model, output, false),
  }));

const ourActions = (model) =>
  mapValues(SHAPES, ({ input, output }) => ({
    input: ours(model, input, true),
    output: output && ours(model, output, false),
  }));

test('the actions are those of both models', () => {
  expect([json, query].map(({ metadata }) => metadata.protocol)).toEqual(['json', 'query']);
  for (const { operations } of [json, query]) {
    expect(Object.keys(ACTIONS).sort()).toEqual(Object.keys(operations).sort());
  }
});

test('every action has the members and types of today’s model', () => {
  expect(ourActions(json)).toEqual(theirActions(json));
});

test('lists and maps have the names of the Query model, which lacks only newer members', () => {
  expect(ourActions(query)).toMatchObject(theirActions(query));
});

const modelled = Object.keys(ERRORS).filter((shape) => json.shapes[shape]?.exception);

test.for(modelled)('the error %s has AWS’s status and Query code', (shape) => {
  const { status, code } = new SqsError(shape, '');
  const old = query.shapes[shape]?.error;
  if (old) expect({ status, code }).toEqual({ status: old.httpStatusCode, code: old.code });
  // Today's botocore has dropped both, but the JavaScript SDK's schemas keep them.
  const [, , , { awsQueryError = [shape], httpError = 400 }] = { ...sdk }[`${shape}$`];
  expect({ status, code }).toEqual({ status: httpError, code: awsQueryError[0] });
});

test('the errors that the model lacks are about the request itself, or about the service', () => {
  expect(Object.keys(ERRORS).filter((shape) => !modelled.includes(shape))).toEqual([
    ...['AccessDenied', 'IncompleteSignature', 'InternalFailure', 'InvalidAction', 'InvalidClientTokenId'],
    ...['InvalidParameterValue', 'InvalidState', 'MalformedQueryString', 'MissingAction'],
    ...['MissingAuthenticationToken', 'MissingParameter', 'RequestExpired', 'SerializationException'],
    ...['ServiceUnavailable', 'SignatureDoesNotMatch'],
  ]);
});
