import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ClaimResponse, EnqueuedJob, RawJson } from '../../src/contract/index.ts';
import { inParts, serialiser } from '../../src/http/serialise.ts';

test('any string is written as JSON.stringify writes it', () => {
  const unit = fc.oneof(fc.nat(0x7f), fc.nat(0xffff), fc.integer({ min: 0xd800, max: 0xdfff }));
  const write = serialiser(EnqueuedJob);
  fc.assert(
    fc.property(fc.array(unit, { maxLength: 4 }), (units) => {
      const answer = { id: String.fromCharCode(...units), duplicate: false };
      expect(write(answer)).toBe(JSON.stringify(answer));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('raw values are spliced in, missing ones are null, and private ones stay out', () => {
  const job = { id: '1', payload: new RawJson('{ "a" : 1.0 }'), metadata: new RawJson('{"b":"c"}'), slot: 7 };
  const text = serialiser(ClaimResponse)({ jobs: [job] });
  expect(text).toContain('"type":null,"payload":{ "a" : 1.0 },');
  expect(text).toContain('"metadata":{"b":"c"},');
  expect(text).not.toMatch(/slot|completed/);
});

test('a value that cannot be written never gets the text of an earlier answer', () => {
  const write = serialiser(EnqueuedJob);
  write({ id: '1', duplicate: false });
  for (let tries = 0; tries < 2; tries++) expect(() => write({ id: 2n, duplicate: false })).toThrow();
});

test('long raw values come as parts of their own, which add up to the same text', () => {
  const long = (letter) => new RawJson(JSON.stringify(letter.repeat(20_000)));
  const answer = {
    jobs: [{ type: '\x01', payload: long('a'), checkpoint: long('€') }, { payload: long('b') }],
  };
  const write = serialiser(ClaimResponse);
  const parts = inParts(write)(answer);
  expect([parts.length, parts.join('')]).toEqual([7, write(answer)]);
});
