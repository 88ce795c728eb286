import { expect, test } from 'vitest';
import { catalog, OVERSIZE_KIB } from '../../examples/module-index/catalog.ts';
import { stretches } from '../../examples/module-index/progress.ts';
import { MEMORY_KIB, reprocess } from '../../examples/module-index/reprocess.ts';
import { Leasehold } from '../../src/client/index.ts';
import { startStack } from '../support/index.ts';

const versions = catalog({ modules: 200, largeVersions: 24 });
const names = (list) => list.map(({ module, version }) => `${module}@${version}`).sort();
const client = new Leasehold({ url: (await startStack()).url });
const plain = await reprocess(client, versions, false);
const sized = await reprocess(client, versions, true);

test('in plain order workers are handed more than fits, and shed it', () => {
  expect(plain.peakKib).toBeGreaterThan(MEMORY_KIB);
  expect(plain.shed).toBeGreaterThan(0);
});

test('with costs no worker exceeds its capacity, and nothing is shed', () => {
  expect(sized.peakKib).toBeGreaterThan(0);
  expect(sized.peakKib).toBeLessThanOrEqual(MEMORY_KIB);
  expect(sized.shed).toBe(0);
});

test('every version runs once, the oversize one too', () => {
  expect(names(sized.done)).toEqual(names(versions));
  expect(sized.done.filter(({ kib }) => kib === OVERSIZE_KIB)).toHaveLength(1);
});

test('the work is spread more evenly than in plain order', () => {
  const heaviest = (run) => Math.max(...stretches(run, 5).map(({ mib }) => mib));
  expect(heaviest(sized)).toBeLessThan(heaviest(plain));
});
