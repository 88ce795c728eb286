import { rewrite, tamper } from './planting.ts';

/** Bugs that only SQS consumers would meet. See plants.ts. */
export const SQS_PLANTS = {
  'undeleted-message': {
    rules: ['delete is final'],
    run: { queueKinds: ['sqs'], faults: 0, topUps: 4 },
    apply: (url) =>
      tamper(
        url,
        'delete',
        'live_jobs',
        `if old.queue = 'sqs' and old.attempt = 1 then return null; end if; return old;`,
      ),
  },
  'forgotten-deduplication': {
    rules: ['deduplication'],
    run: { queueKinds: ['fifo'], faults: 0, topUps: 12 },
    apply: (url) => rewrite(url, 'forget_deduplication', /<= v_before/, 'is not null'),
  },
  'late-redrive': {
    rules: ['redrive'],
    run: { queueKinds: ['sqs'], faults: 0, topUps: 12 },
    apply: (url) => rewrite(url, 'apply_sqs_rules', />= job\.most_receives/, '> job.most_receives'),
  },
  'unordered-fifo': {
    rules: ['FIFO order'],
    run: { queueKinds: ['fifo'], faults: 0, topUps: 12 },
    apply: (url) => tamper(url, 'insert or update', 'queues', 'new.group_ordered := false; return new;'),
  },
};
