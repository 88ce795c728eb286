import type { QueuedJob } from '../../contract/index.ts';
import { Problem } from '../../contract/problem.ts';

const MOST_NAMES_SHOWN = 8;

/**
 * For each job, the indexes of the jobs that its `dependsOnRefs` name. Refuses an unknown or repeated ref,
 * and a cycle.
 */
export function resolveRefs(
  jobs: readonly QueuedJob[],
  field: (index: number, name: string) => string,
): (number[] | undefined)[] {
  const refuse = (index: number, name: string, fault: string): Problem =>
    new Problem('invalid_request', `${field(index, name)} ${fault}`);

  const byRef = new Map<string, number>();
  for (const [index, { ref }] of jobs.entries()) {
    if (ref === undefined) continue;
    if (byRef.has(ref)) throw refuse(index, 'ref', `repeats ${JSON.stringify(ref)}. Give each job its own.`);
    byRef.set(ref, index);
  }

  const edges = jobs.map((job, index) =>
    job.dependsOnRefs?.map((ref) => {
      const target = byRef.get(ref);
      if (target !== undefined) return target;
      throw refuse(
        index,
        'dependsOnRefs',
        `names ${JSON.stringify(ref)}, which no job in this request has as its ref.`,
      );
    }),
  );

  const cycle = findCycle(edges, firstOfItsKeys(jobs));
  if (cycle === undefined) return edges;
  const names = [...cycle, cycle[0] as number].map((index) => JSON.stringify(jobs[index]?.ref ?? index));
  const shown = names.length > MOST_NAMES_SHOWN ? [...names.slice(0, MOST_NAMES_SHOWN), '…'] : names;
  throw refuse(cycle[0] as number, 'dependsOnRefs', `forms a cycle: ${shown.join(' → ')}. Remove one link.`);
}

/** Items that share a key become one job, and so may close a cycle that their refs alone do not show. */
function firstOfItsKeys(jobs: readonly QueuedJob[]): number[] {
  const first = jobs.map((_, index) => index);
  const root = (index: number): number => {
    let found = index;
    while (first[found] !== found) found = first[found] as number;
    first[index] = found;
    return found;
  };
  const holders = new Map<string, number>();
  for (const [index, job] of jobs.entries()) {
    for (const kind of ['idempotencyKey', 'uniqueKey'] as const) {
      if (job[kind] === undefined) continue;
      const key = `${kind} ${job.queue} ${job[kind]}`;
      const roots = [root(holders.get(key) ?? index), root(index)];
      first[Math.max(...roots)] = Math.min(...roots);
      holders.set(key, index);
    }
  }
  return first.map((_, index) => root(index));
}

/** A depth-first search without recursion, since a chain may be 10,000 long. */
function findCycle(
  edges: readonly (number[] | undefined)[],
  nodeOf: readonly number[],
): number[] | undefined {
  const unexplored: number[][] = edges.map(() => []);
  for (const [index, targets] of edges.entries()) {
    for (const target of targets ?? []) unexplored[nodeOf[index] as number]?.push(nodeOf[target] as number);
  }

  const onPath = new Set<number>();
  for (const start of nodeOf) {
    const path = [start];
    onPath.add(start);
    while (path.length > 0) {
      const node = path.at(-1) as number;
      const next = unexplored[node]?.pop();
      if (next === undefined) {
        onPath.delete(node);
        path.pop();
      } else if (onPath.has(next)) {
        return path.slice(path.indexOf(next));
      } else {
        onPath.add(next);
        path.push(next);
      }
    }
  }
  return undefined;
}
