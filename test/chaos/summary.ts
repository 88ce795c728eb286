import { groupBy } from './checks/ledger.ts';

const number = (value) => Math.round(value).toLocaleString('en-US');

export function summarise({
  seed,
  jobs,
  attempts,
  expiries,
  calls,
  unknown,
  faults,
  paths,
  bystander = [],
  seconds,
  violations,
  folder,
}) {
  const kinds = [...groupBy(faults, ({ kind }) => kind)].map(([kind, all]) => `${kind} ${all.length}`).sort();
  const broken = Object.entries(violations);
  return [
    `Seed        ${seed}`,
    `Jobs        ${number(jobs)} (${number(attempts)} attempts, ${number(expiries)} expired leases)`,
    `Calls       ${number(calls)} (${number(unknown)} of unknown outcome)`,
    `Faults      ${faults.length}${kinds.length > 0 ? ` (${kinds.join(', ')})` : ''}`,
    ...Object.entries(paths).map(
      ([path, count], index) => `${index === 0 ? 'Paths' : '     '}       ${path}: ${number(count)}`,
    ),
    ...bystander.map(
      ({ kind, judged, excused, slowestMs, share }, index) =>
        `${index === 0 ? 'Bystander' : '         '}   ${kind}: ${number(judged)} judged in ${number(share * 100)}% of the run (the slowest ${number(slowestMs)} ms), ${number(excused)} excused`,
    ),
    `Seconds     ${number(seconds.load + seconds.check)} (${number(seconds.check)} of them checking)`,
    `Violations  ${number(broken.reduce((sum, [, { count }]) => sum + count, 0))}`,
    ...broken.flatMap(([rule, { count, examples }]) => [
      `  ${rule}: ${number(count)}`,
      ...examples.map((example) => `    ${example}`),
    ]),
    ...(folder ? [`History     ${folder}`] : []),
  ].join('\n');
}
