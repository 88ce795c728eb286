import type { Command } from 'commander';
import type { Queue, QueuePatch } from '../../client/index.ts';
import { action, type Host, withExamples } from './action.ts';
import { addBulkActions } from './queues-bulk.ts';
import { deleteQueue } from './queues-delete.ts';
import { addPushSecret, pushSetting, withShortUrl } from './queues-push.ts';
import type { Cell, Columns } from './terminal/table.ts';
import type { Terminal } from './terminal/terminal.ts';
import { compactJson, counted, duration, moment, rate, tally } from './terminal/words.ts';
import { json, rateLimit, seconds, settingNames, several, whole } from './values.ts';

const COLUMNS: Columns<Queue> = {
  QUEUE: (queue) => queue.name,
  READY: (queue) => queue.counts.ready,
  RUNNING: (queue) => queue.counts.running,
  SCHEDULED: (queue) => queue.counts.scheduled,
  WAITING: (queue) => queue.counts.waiting,
  FAILED: (queue) => queue.counts.failed,
  COMPLETED: (queue) => queue.counts.completed,
  OLDEST: (queue) => duration(queue.oldestReadySeconds),
  CLAIMABLE: claimable,
  NOTES: notes,
};

export function addQueues(queues: Command, host: Host): void {
  withExamples(
    queues.description('watch, configure and repair queues'),
    'leasehold queues',
    'leasehold queues errors webhooks',
    'leasehold queues retry webhooks --error-code http_502 --group acme',
    'leasehold queues set emails --concurrency 20 --rate-limit 100/m',
    'leasehold queues set hooks --push https://example.com/jobs',
  );

  const list = queues.command('list', { isDefault: true }).description('list queues with their counts');
  action(host, list, ({ client, terminal }) =>
    terminal.list(client.queues.list(), COLUMNS, 'No queues yet. Try: leasehold enqueue emails {}'),
  );

  const get = queues.command('get <queue>').description("show a queue's counts and settings");
  action(host, get, async ({ client, terminal }, name) => show(terminal, await client.queues.get(name)));

  const set = queues
    .command('set <queue>')
    .description('change settings, making the queue if there is none')
    .option('--concurrency <number>', 'the most jobs that run at once', whole)
    .option('--rate-limit <rate>', 'the most starts in a time, such as 10/s or 500/15m', rateLimit)
    .option('--limits <names>', 'all the shared limits that it is under; see: leasehold limits', several)
    .option('--max-unfinished <number>', 'refuse enqueues while it has this many unfinished jobs', whole)
    .option('--group-concurrency <number>', 'the most jobs of one group that run at once', whole)
    .option('--group-rate-limit <rate>', 'the most starts of one group in a time', rateLimit)
    .option('--group-ordered', "run each group's jobs one at a time, in order")
    .option('--no-group-ordered', 'stop doing so')
    .option('--group-backoff <json>', 'slow failing groups: {"strategy":"exponential","baseSeconds":5}', json)
    .option('--max-pass-over-seconds <duration>', 'how long a costly job may be passed over', seconds)
    .option('--defaults <json>', 'for jobs that give none: {"maxAttempts":5,"expiresInSeconds":600}', json)
    .option(
      '--on-finish <json>',
      'enqueue a job for each finish: {"queue":"alerts","states":["failed"]}',
      json,
    )
    .option(
      '--push <url>',
      'POST its jobs there; or {"url":…,"concurrency":5,"timeoutSeconds":60}',
      pushSetting,
    )
    .option('--retention <json>', 'how long finished jobs are kept: {"completedSeconds":3600}', json)
    .option('--reset <settings>', 'settings to put back, such as concurrency,rate-limit', settingNames);
  action<QueuePatch>(host, set, async ({ client, terminal, flags }, name) => {
    const queue = await client.queues.patch(name, flags);
    show(terminal, queue, queue.push && withShortUrl(queue.push));
  });

  for (const [verb, description] of [
    ['pause', 'stop handing out its jobs; enqueues are still accepted'],
    ['resume', 'hand out its jobs again'],
  ]) {
    action(
      host,
      queues.command(`${verb} <queue>`).description(`${description}`),
      async ({ client, terminal }, name) => {
        // A PATCH would make a mistyped queue, and leave the real one running.
        await client.queues.get(name);
        terminal.result(
          await client.queues.patch(name, { paused: verb === 'pause' }),
          `Queue ${name} is ${verb}d.`,
        );
      },
    );
  }

  addPushSecret(queues, host);
  addBulkActions(queues, host);

  const remove = queues
    .command('delete <queue>')
    .description('delete a queue with its settings and jobs')
    .option('--force', 'even if it has unfinished jobs')
    .option('-y, --yes', 'do not ask first');
  action(host, remove, deleteQueue);
}

function claimable({ claimable, claimableCapped }: Queue): Cell {
  return claimableCapped ? `${claimable?.toLocaleString('en-US')}+` : claimable;
}

function notes({ paused, heldUntil, blockedGroups, push }: Queue): string {
  return [
    push && 'pushed',
    paused && 'paused',
    heldUntil && `held until ${moment(heldUntil)}`,
    blockedGroups > 0 && `${counted(blockedGroups, 'group')} blocked`,
  ]
    .filter(Boolean)
    .join(', ');
}

function show(terminal: Terminal, queue: Queue, push = queue.push): void {
  terminal.facts(queue, {
    Queue: queue.name,
    Notes: notes(queue),
    Jobs: tally(queue.counts) || 'none',
    'Oldest ready': duration(queue.oldestReadySeconds),
    Claimable: claimable(queue),
    'Oldest claimable': duration(queue.oldestClaimableSeconds ?? null),
    Concurrency: queue.concurrency ?? 'no limit',
    'Rate limit': rate(queue.rateLimit) ?? 'no limit',
    'Shared limits': queue.limits?.join(', '),
    'Max unfinished': queue.maxUnfinished,
    'Group concurrency': queue.groupConcurrency,
    'Group rate limit': rate(queue.groupRateLimit),
    'Group ordered': queue.groupOrdered ? 'yes' : null,
    'Group backoff': compactJson(queue.groupBackoff),
    'Max pass over': duration(queue.maxPassOverSeconds),
    Defaults: compactJson(queue.defaults),
    'On finish': compactJson(queue.onFinish),
    Retention: compactJson(queue.retention),
    Push: compactJson(push),
    SQS: compactJson(queue.sqs),
  });
}
