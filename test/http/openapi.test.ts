import { readFileSync } from 'node:fs';
import request from 'supertest';
import { expect, test } from 'vitest';
import { breakingChanges } from '../../scripts/openapi/breaking-changes.ts';
import { CURRENT, RELEASED } from '../../scripts/openapi/render.ts';
import { ROUTES } from '../../src/http/routes/index.ts';
import { startStack } from '../support/index.ts';

const { url, api } = await startStack({ adminKey: 'the-admin-key-of-this-test' });
const served = (await request(url).get('/openapi.json').expect(200)).body;
const operations = Object.values(served.paths).flatMap((path) => Object.values(path));
const read = (file) => JSON.parse(readFileSync(file, 'utf8'));

/** Every object within a part of the document, through its references. */
function* within(node) {
  if (typeof node !== 'object' || node === null) return;
  yield node;
  if (node.$ref) yield* within(served.components.schemas[node.$ref.split('/').at(-1)]);
  for (const child of Object.values(node)) yield* within(child);
}

test('openapi/openapi.json is what the service serves (if not, run `npm run openapi`)', () => {
  expect(read(CURRENT)).toEqual(served);
});

test('nothing breaks a client of the released API', () => {
  expect(breakingChanges(read(RELEASED), served)).toEqual([]);
});

test('every route is an operation with an id of its own', () => {
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(ROUTES.length);
});

test('every JSON body and answer has a name, and every field a description', () => {
  const carriers = operations.flatMap(({ requestBody, responses }) => [requestBody, responses[200]]);
  const schemas = carriers.flatMap((carrier) => carrier?.content['application/json']?.schema ?? []);
  expect(schemas.filter((schema) => !schema.$ref)).toEqual([]);

  const fields = Object.values(served.components.schemas).flatMap(({ properties = {} }) =>
    Object.entries(properties),
  );
  expect(fields.filter(([, field]) => !field.description && !field.$ref)).toEqual([]);
});

test('requests have no defaults, so that a generated client never sends one in a PATCH', () => {
  const nodes = operations.flatMap(({ parameters, requestBody }) => [...within([parameters, requestBody])]);
  expect(nodes.filter((node) => 'default' in node)).toEqual([]);
});

test('answers are open to new fields, and have no enum but the state', () => {
  const nodes = [...new Set(operations.flatMap(({ responses }) => [...within(responses)]))];
  expect(nodes.filter((node) => node.additionalProperties === false)).toEqual([]);
  expect(nodes.filter((node) => node.enum)).toEqual([served.components.schemas.JobState]);
});

test('/docs needs no key, and loads only its own files', async () => {
  const page = await api.withKey(undefined).send('GET', '/docs');
  expect(page.headers['content-security-policy']).toContain("default-src 'self'");
  const links = [...page.text.matchAll(/(?:src|href)="([^"]+)"/g)].map(
    ([, link]) => new URL(link, `${url}/docs`),
  );
  expect(links.length).toBeGreaterThan(2);
  for (const link of links) {
    expect(link.origin).toBe(url);
    await request(url).get(link.pathname).expect(200);
  }
});
