import { tamper } from './planting.ts';

const run = { queueKinds: ['pushed'], faults: 0, topUps: 2 };

/** Bugs that only a receiver would meet. See plants.ts. */
export const PUSH_PLANTS = {
  'unlimited-push': {
    rules: ['push concurrency'],
    run,
    apply: (url) =>
      tamper(url, 'insert or update', 'queues', `new.push := new.push || '{"concurrency": 40}'; return new;`),
  },
  'dropped-answer': {
    rules: ['finished as told'],
    run,
    apply: (url) => tamper(url, 'insert', 'outcomes', 'new.result := null; return new;'),
  },
};
