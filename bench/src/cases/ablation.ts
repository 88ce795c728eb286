import { ablateIndexes } from '../ablation/indexes.ts';
import { ablateStorage } from '../ablation/storage.ts';
import type { Case } from './case.ts';

export const ablation: Case = {
  name: 'ablation',
  summary: 'the cost to reads and writes of going without each index and each vacuum setting',
  minutes: 3.5,
  gigabytes: 5,
  run: async (lab) => ({ figures: [], tables: [await ablateIndexes(lab), await ablateStorage(lab)] }),
};
