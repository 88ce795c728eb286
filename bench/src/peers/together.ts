import type { Contender } from './contender.ts';

/** The instances of a library as one contender. The callers are shared out among them, and each runs a worker. */
export function together(instances: Contender[]): Contender {
  const first = instances[0] as Contender;
  return {
    ...first,
    enqueue: (payload, caller) =>
      (instances[caller % instances.length] as Contender).enqueue(payload, caller),
    async work(shift, tally) {
      const stops = await Promise.all(instances.map((instance) => instance.work(shift, tally)));
      return () => Promise.all(stops.map((stop) => stop()));
    },
  };
}
