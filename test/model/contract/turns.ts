/**
 * Turns, without the order within a lap, which the contract leaves to a hash. A lap belongs to one instance, queue
 * and priority. `rivals` are the groups that are sure to have a job on offer there.
 */
function lapOf(queue, instance, priority) {
  queue.laps[`${instance} ${priority}`] ??= { group: null, used: undefined, overtaken: {} };
  return queue.laps[`${instance} ${priority}`];
}

const weightOf = (queue, group) => queue.weights[group] ?? 1;

/** A group has `weight` jobs in a row, and no more until every group that was waiting has had its turn. */
export function hasTurn(queue, instance, { group, priority }, rivals) {
  const lap = lapOf(queue, instance, priority);
  if (rivals.includes(lap.group) && lap.used < weightOf(queue, lap.group)) return group === lap.group;
  const hasWaitedLong = (rival) => lap.overtaken[rival]?.[group] >= weightOf(queue, group);
  return !rivals.some((rival) => rival !== group && hasWaitedLong(rival));
}

export function takeTurn(queue, instance, { group, priority }, rivals) {
  const lap = lapOf(queue, instance, priority);
  // How far a turn has got is known only from the first change of group on.
  if (lap.group === group) lap.used = (lap.used % weightOf(queue, group)) + 1;
  else Object.assign(lap, { group, used: lap.group === null ? undefined : 1 });
  const counted = (by = {}) => ({ ...by, [group]: (by[group] ?? 0) + 1 });
  lap.overtaken = Object.fromEntries(
    rivals.filter((rival) => rival !== group).map((rival) => [rival, counted(lap.overtaken[rival])]),
  );
}

/** For when the contract does not say where the laps stand. */
export function forgetTurns(queue) {
  queue.laps = {};
}
