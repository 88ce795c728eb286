import { DEFAULTS, type QueuePatch } from '../../../../contract/index.ts';
import { totalOf } from '../../../../engine/counts/counts.ts';
import { checkMayDrop } from '../../../../engine/queues/delete.ts';
import { checkQueuePatch } from '../../../../engine/queues/patch.ts';
import { checkOrder } from '../../../../engine/queues/settings.ts';
import { assertReach } from '../../../../http/access/authorise.ts';
import { Failure } from '../../failure.ts';
import { counted } from '../../terminal/words.ts';
import type { CurrentQueue } from '../current.ts';
import { type Fields, isSame, patchBetween, settingsOf } from '../fields.ts';
import { titleOf } from '../file/read.ts';
import { type Change, type Planning, unlisted, withPause } from './change.ts';
import { groupResets } from './groups.ts';
import { withPushUrls } from './push.ts';

export function queueChanges(planning: Planning): Change[] {
  return [...planning.wanted.queues].flatMap(([name, entry]) => {
    const stored = planning.current.queues.get(name);
    const settings = stored?.sqs ? withSqsSettings(stored, entry.settings) : entry.settings;
    const { before, after } = withPushUrls(planning, name, entry, {
      before: settingsOf('queue', stored ?? {}),
      after: withPause(planning, titleOf('queue', name), { ...entry, settings }, stored?.paused),
    });
    if (stored && isSame(before, after)) return [];
    return {
      ...patching(planning, name, before, after),
      action: stored ? 'change' : 'create',
      node: entry.node,
    } as const;
  });
}

/** These stand for an SQS queue's attributes, which another tool manages. So they stay unless the file gives them. */
function withSqsSettings({ name, defaults, groupOrdered }: CurrentQueue, wanted: Fields): Fields {
  const { leaseSeconds, expiresInSeconds, maxAttempts } = defaults;
  return settingsOf('queue', {
    ...(name.endsWith('.fifo') && { groupOrdered }),
    ...wanted,
    defaults: { leaseSeconds, expiresInSeconds, maxAttempts, ...(wanted.defaults as Fields) },
  });
}

function patching(
  { client, grant }: Planning,
  name: string,
  before: Fields,
  after: QueuePatch,
): Omit<Change, 'action'> {
  const patch = patchBetween(before, after);
  function check(): void {
    assertReach(grant.caller, { queue: name });
    // A key that may not see the stored URL has none to check.
    checkQueuePatch(grant.caller, { ...patch, push: after.push?.url === undefined ? undefined : after.push });
    checkOrder(after.groupOrdered, 'groupConcurrency', after.groupConcurrency);
  }
  return { kind: 'queue', name, before, after, check, write: () => client.queues.patch(name, patch) };
}

export function queueRemovals(planning: Planning): Change[] {
  return unlisted(planning.current.queues, planning.wanted.queues).flatMap((queue) => {
    if (queue.sqs) {
      if (planning.prune)
        planning.notes.push(`The queue ${queue.name} is left alone, because it has SQS attributes.`);
      return [];
    }
    const reason = reasonToStay(planning, queue);
    return reason ? reset(planning, queue, reason) : [deletion(planning, queue)];
  });
}

/** Deleting a queue would take its jobs, and end its pauses and blocks. */
function reasonToStay({ current, wanted }: Planning, queue: CurrentQueue): string | undefined {
  const jobs = totalOf(queue.counts);
  if (jobs > 0) return `it has ${counted(jobs, 'job')}`;
  if (queue.paused || queue.heldUntil) return `it is ${queue.paused ? 'paused' : 'held'}`;
  if (queue.blockedGroups > 0) return `it has ${counted(queue.blockedGroups, 'paused or blocked group')}`;
  const source = [...current.queues.values()].find(({ sqs }) => sqs?.redrive?.queue === queue.name);
  if (source) return `it is the dead-letter queue of ${source.name}`;
  const feeder = [...wanted.schedules].find(
    ([, { settings }]) => (settings.job as Fields).queue === queue.name,
  );
  return feeder && `the schedule ${feeder[0]} uses it`;
}

function reset(planning: Planning, queue: CurrentQueue, reason: string): Change[] {
  // Going back to a shorter retention would delete jobs.
  const longer = Object.entries(queue.retention).filter(
    ([field, seconds]) => seconds > DEFAULTS.retention[field as keyof typeof DEFAULTS.retention],
  );
  const before = settingsOf('queue', queue);
  const after = settingsOf('queue', { retention: Object.fromEntries(longer) });
  const kept = longer.length > 0 ? ' but keeps its longer retention' : '';
  if (planning.prune)
    planning.notes.push(
      `The queue ${queue.name} is not deleted, because ${reason}. It gets the default settings${kept}.`,
    );
  const own: Change[] = isSame(before, after)
    ? []
    : [{ ...patching(planning, queue.name, before, after), action: 'reset' }];
  return [...own, ...groupResets(planning, queue)];
}

function deletion({ client, grant }: Planning, queue: CurrentQueue): Change {
  const { name } = queue;
  const groups = [...queue.groups].map(([group, overrides]) => [group, settingsOf('group', overrides)]);
  return {
    action: 'delete',
    kind: 'queue',
    name,
    before: {
      ...settingsOf('queue', queue),
      ...(groups.length > 0 && { groups: Object.fromEntries(groups) }),
    },
    after: {},
    check: () => checkMayDrop(grant.caller, queue.limits),
    async write() {
      const now = await client.queues.get(name);
      if (now.sqs) throw new Failure('It has just been given SQS attributes, so it stays.');
      const isHeldBack = now.paused || now.heldUntil !== null || now.blockedGroups > 0;
      if (isHeldBack || (await client.queues.delete(name, { ifEmpty: true })).remainingJobs > 0)
        throw new Failure('It has just been given a job or a pause, so it stays.');
    },
  };
}
