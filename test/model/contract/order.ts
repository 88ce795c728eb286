import { after } from './state.ts';

const isBefore = (a, b) => a.readySince < b.readySince || (a.readySince === b.readySince && a.rank < b.rank);
const earliest = (jobs) => jobs.filter((job) => !jobs.some((other) => isBefore(other, job)));
const priorities = (jobs) => jobs.map((job) => job.priority);

function hasRoom(model, jobs, starts, concurrency, rateLimit) {
  const running = jobs.filter((job) => job.state === 'running');
  if (running.length >= concurrency) return false;
  if (!rateLimit) return true;
  return starts.filter(({ at }) => at > after(model, -rateLimit.perSeconds)).length < rateLimit.jobs;
}

function nextOfGroup(model, queue, group, jobs) {
  if (queue.pausedGroups[group] || queue.holds[`group ${group}`] > model.now) return [];
  const ready = jobs.filter((job) => job.state === 'ready');
  if (group !== undefined) {
    const starts = queue.starts.filter((start) => start.group === group);
    if (!hasRoom(model, jobs, starts, queue.groupConcurrency, queue.groupRateLimit)) return [];
    const head = jobs.find((job) => job.headsLine);
    if (head) return ready.filter((job) => job === head);
    if (queue.groupOrdered) return earliest(ready);
  }
  return earliest(ready.filter((job) => job.priority === Math.max(...priorities(ready))));
}

function nextOfQueue(model, index) {
  const queue = model.queues[index];
  const jobs = model.jobs.filter((job) => job.queue === index);
  if (queue.paused || queue.holds.queue > model.now) return [];
  if (!hasRoom(model, jobs, queue.starts, queue.concurrency, queue.rateLimit)) return [];

  const byGroup = [...new Set(jobs.map((job) => job.group))]
    .map((group) => {
      const members = jobs.filter((job) => job.group === group);
      return nextOfGroup(model, queue, group, members);
    })
    .filter((next) => next.length > 0);
  const onOffer = Math.max(...byGroup.map((next) => Math.min(...priorities(next))));
  return byGroup.flat().filter((job) => job.priority >= onOffer);
}

/** The jobs of which a claim must get one next. Whose turn it is among groups is left open. */
export function nextJobs(model, queues) {
  return queues.map((queue) => nextOfQueue(model, queue)).find((jobs) => jobs.length > 0) ?? [];
}
