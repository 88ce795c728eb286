import fc from 'fast-check';
import { calls } from './calls.ts';
import { UNKNOWN_JOB } from './contract/producing.ts';
import { settle } from './contract/workflows.ts';
import { expectSameJobs } from './service.ts';

const of = fc.constantFrom;
/** Mostly absent, so that plain cases and mixtures both come up. */
const rarely = (arbitrary, oneIn = 4, otherwise = undefined) =>
  fc.oneof({ weight: oneIn - 1, arbitrary: fc.constant(otherwise) }, { weight: 1, arbitrary });
const record = (fields) => fc.record(fields, { noNullPrototype: true });

/** The database's clock goes on ticking, so durations come in steps far longer than a sequence takes. */
const seconds = of(600, 1200, 1800);
const queue = of(0, 0, 0, 1);
const group = of('a', 'b');
const priority = of(-1, 0, 1);
const value = fc.nat(999);
const index = fc.nat(7);
const some = (arbitrary, maxLength) => fc.array(arbitrary, { minLength: 1, maxLength });
const choice = { index, among: of('all', 'suitable', 'suitable', 'parents', 'parents') };

const newJob = record({
  queue,
  payload: value,
  group: rarely(group, 2),
  priority: rarely(priority, 3),
  delaySeconds: rarely(seconds, 6),
  maxAttempts: of(1, 1, 2, 3, undefined),
  strategy: of('fixed', 'linear', 'exponential'),
  timeoutSeconds: rarely(seconds, 6),
  idempotencyKey: rarely(of('i', 'j', 'k'), 8),
  uniqueKey: rarely(of('u', 'v')),
  uniqueUntil: rarely(of('started')),
  onDuplicate: rarely(of('replace'), 2),
  dependsOn: rarely(some(fc.oneof({ weight: 15, arbitrary: index }, fc.constant(UNKNOWN_JOB)), 2), 5, []),
  dependsOnItems: rarely(some(index, 2), 2, []),
  onDependencyFailure: rarely(of('run')),
  // Items that share a key are one job, so links between them could form a cycle.
}).map((job) => (job.uniqueKey || job.idempotencyKey ? { ...job, dependsOnItems: [] } : job));

/** Children that name other jobs are mostly refused, since those are seldom siblings or finished. */
const children = fc
  .tuple(some(newJob, 4), of(true, false, false))
  .map(([jobs, asGiven]) => (asGiven ? jobs : jobs.map((job) => ({ ...job, dependsOn: [] }))));

const rateLimit = rarely(record({ jobs: of(2, 4), perSeconds: seconds }), 8);
const concurrency = of(1, 2, 3, undefined);
const queueSettings = fc
  .tuple(
    record({ concurrency: rarely(concurrency), rateLimit, groupRateLimit: rateLimit }),
    of({}, {}, { groupOrdered: true }, { groupConcurrency: 1 }, { groupConcurrency: 2 }),
  )
  .map(([limits, groups]) => ({ ...limits, ...groups }));

export const settings = fc.tuple(queueSettings, queueSettings);

const hasJobs = (model) => model.jobs.length > 0;
const hasLeases = (model) => model.leases.length > 0;

function command(name, argument, check = (_model) => true) {
  return fc.tuple(argument, of(0, 1)).map(([given, instance]) => ({
    check: (model) => !model.undecided && check(model),
    async run(model, service) {
      const { instances, engine } = service.stack;
      model.now++;
      await calls[name](model, service, instances[instance].api, given);
      settle(model);
      await engine.settler.finish();
      if (!model.undecided) await expectSameJobs(model, service, instances[1 - instance].api);
    },
    toString: () => `\n${name} on ${instance}: ${JSON.stringify(given)}`,
  }));
}

const leaseCommand = (verb, fields) =>
  command('lease', record({ verb: of(verb), ...choice, fields: record(fields) }), hasLeases);
const checkpoint = rarely(value, 3);

const claim = record({
  queues: of([0], [0, 1], [0, 1], [1, 0]),
  maxJobs: of(1, 2, 3, 8),
  leaseSeconds: seconds,
  claimId: rarely(of('x', 'y'), 5),
});
const failure = {
  error: record({ message: of('It failed'), code: of('one', 'two') }),
  retryable: rarely(of(false), 3),
  retryAfterSeconds: rarely(of(0, 0, 600), 2),
  checkpoint,
};
const release = { delaySeconds: rarely(seconds, 3), hold: rarely(of('group', 'queue')), checkpoint };
const jobPatch = record({
  priority: rarely(priority, 2),
  maxAttempts: rarely(of(1, 2, 5), 3),
  delaySeconds: rarely(of(-600, -600, 600), 2),
});
const setting = fc.oneof(
  record({ queue, setting: of('paused'), value: of(false, false, true) }),
  record({ queue, setting: of('concurrency'), value: concurrency }),
);

const BY_WEIGHT = [
  [3, command('enqueue', some(newJob, 4))],
  [7, command('claim', claim, hasJobs)],
  [1, leaseCommand('heartbeat', { leaseSeconds: rarely(seconds, 2), checkpoint })],
  [2, leaseCommand('complete', { result: value })],
  [3, leaseCommand('complete', { result: value, children })],
  [3, leaseCommand('fail', failure)],
  [2, leaseCommand('release', release)],
  [2, command('cancel', record(choice), hasJobs)],
  [3, command('retry', record(choice), hasJobs)],
  [1, command('patch', record({ ...choice, fields: jobPatch }), hasJobs)],
  [
    1,
    fc.oneof(
      command('configure', setting),
      command('pauseGroup', record({ queue, group, paused: of(false, true) })),
    ),
  ],
  [2, command('wait', seconds, hasJobs)],
];

export const commands = fc.commands(
  BY_WEIGHT.flatMap(([weight, arbitrary]) => Array(weight).fill(arbitrary)),
  { maxCommands: 120, size: 'max' },
);
