// What may explain a wait of the bystander's: the outages that faults caused, and the machine's own stalls.

/** The work that piles up in a stall takes about as long again to clear. */
const STALL_WEIGHT = 2;

const overlaps = (span, from, to) => span.from <= to && span.to >= from;

/** The outages of the database, and of the one instance that the bystander calls. */
export const outagesOfCalls = ({ outages, bystander }) =>
  outages.filter(({ victim }) => victim === 'database' || victim === bystander.instance);

/** Any instance does the upkeep, so only the database's outages count, and the times when all instances were out. */
export function outagesOfUpkeep({ outages, bystander }) {
  const of = (name) => outages.filter(({ victim }) => victim === name);
  const shared = (some, others) =>
    some.flatMap((a) =>
      others
        .filter((b) => overlaps(b, a.from, a.to))
        .map((b) => ({ from: Math.max(a.from, b.from), to: Math.min(a.to, b.to) })),
    );
  return [...of('database'), ...bystander.instances.map(of).reduce(shared)];
}

export const outagesIn = (outages, from, to) => outages.filter((outage) => overlaps(outage, from, to));

/** For how long the machine was stalled between two times. Stalls are in order, and do not overlap. */
export function stalledIn(stalls, from, to) {
  let [low, high] = [0, stalls.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (stalls[middle].to <= from) low = middle + 1;
    else high = middle;
  }
  let ms = 0;
  for (let index = low; stalls[index]?.from < to; index++) {
    ms += Math.min(stalls[index].to, to) - Math.max(stalls[index].from, from);
  }
  return ms;
}

/** The longest stretch between two times that is free of outages, less the stalls in it. */
export function unexplainedIn(outages, stalls, from, to) {
  let longest = 0;
  let free = from;
  for (const outage of [...outagesIn(outages, from, to).sort((a, b) => a.from - b.from), { from: to, to }]) {
    if (outage.from > free)
      longest = Math.max(longest, outage.from - free - STALL_WEIGHT * stalledIn(stalls, free, outage.from));
    free = Math.max(free, outage.to);
  }
  return longest;
}
