import { after } from './state.ts';

const CLEAN = { inARow: 0, outcomes: [], strikes: 0, until: 0, probing: false, suspended: false };

export const troubleOf = (queue, group) => queue.troubles[group] ?? CLEAN;

function change(queue, group, fields) {
  queue.troubles[group] = { ...troubleOf(queue, group), ...fields };
}

export function isBlocked(model, queue, group) {
  const { until, suspended } = troubleOf(queue, group);
  return suspended || until > model.now;
}

/** `strikes` counts the failures, one after another, that found the share of failures at its threshold or over. */
export function recordOutcome(model, job, failed) {
  const queue = model.queues[job.queue];
  const rule = queue.groupBackoff;
  if (!rule || job.group === undefined) return;
  const before = troubleOf(queue, job.group);
  const { threshold, window } = rule.failureRate ?? { threshold: Number.POSITIVE_INFINITY, window: 1 };
  const outcomes = [...before.outcomes, failed].slice(-window);
  const failures = outcomes.filter(Boolean).length;
  if (!failed) {
    const strikes = failures > 0 ? before.strikes : 0;
    return change(queue, job.group, { inARow: 0, outcomes, strikes, probing: false });
  }

  const inARow = before.inARow + 1;
  const strikes = failures >= threshold * window ? before.strikes + 1 : 0;
  change(queue, job.group, { inARow, outcomes, strikes });
  if (inARow >= rule.suspendAfterFailures) change(queue, job.group, { suspended: true, probing: true });
  const nth = Math.max(strikes, inARow - rule.afterFailures + 1);
  if (nth < 1) return;
  const seconds = Math.min(
    rule.maxSeconds,
    rule.baseSeconds * (rule.strategy === 'linear' ? nth : 2 ** (nth - 1)),
  );
  change(queue, job.group, { until: Math.max(before.until, after(model, seconds)), probing: true });
}

export function recordVersion(queue, group, version) {
  if (group === undefined || version === undefined || version === troubleOf(queue, group).version) return;
  change(queue, group, { version, until: 0, suspended: false });
}

export function resetGroup(queue, group) {
  change(queue, group, CLEAN);
  queue.holds[`group ${group}`] = 0;
}
