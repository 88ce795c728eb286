import { sqsVersions } from '../harness/environment.ts';
import type { Lab } from '../harness/lab.ts';
import { leastDisturbed } from '../harness/stolen-time.ts';
import { formatNumber } from '../report/format.ts';
import { type Cycle, runCycles, type Turn, VERBS, type Verb } from '../sqs/cycles.ts';
import { type Endpoint, elasticMq, instant, leasehold } from '../sqs/endpoints.ts';
import { median, spread } from '../statistics.ts';
import { atLeast, type Case, type Cell, ratio, type Table } from './case.ts';

const OURS = 'Leasehold';
const RIVAL = 'ElasticMQ with storage';

/** In seconds, for each kind of cycle. A JVM takes longest to compile its hot paths. */
const SERVERS = {
  [OURS]: { start: leasehold, warmUp: 6, turn: 12 },
  [RIVAL]: { start: elasticMq({ stored: true }), warmUp: 30, turn: 12 },
  'ElasticMQ in memory': { start: elasticMq({ stored: false }), warmUp: 30, turn: 9 },
  "The SDK's ceiling": { start: instant, warmUp: 2, turn: 4 },
};

const CYCLES = { Single: { messages: 2000, batch: 1 }, Batched: { messages: 10_000, batch: 10 } };
type Kind = keyof typeof CYCLES;
const KINDS = Object.keys(CYCLES) as Kind[];

type Round = Record<Kind, Turn>;
type Workload = { kind: Kind; verb: Verb; title: string };
const WORKLOADS = KINDS.flatMap((kind) =>
  VERBS.map((verb): Workload => ({ kind, verb, title: `${kind} ${verb}` })),
);

const scaled = (lab: Lab, kind: Kind): Cycle => ({
  ...CYCLES[kind],
  messages: lab.count(CYCLES[kind].messages),
});

async function takeTurns(lab: Lab, name: string, endpoint: Endpoint, seconds: number): Promise<Round> {
  const round = {} as Round;
  for (const kind of KINDS) {
    round[kind] = await leastDisturbed(() => runCycles(endpoint, scaled(lab, kind), lab.seconds(seconds)));
    for (const [verb, used] of Object.entries(round[kind].byVerb))
      lab.record(`${name}: ${kind.toLowerCase()} ${verb}`, round[kind].messages / Number(used.elapsed), used);
  }
  return round;
}

const secondsEach = (rounds: Round[], { kind, verb }: Workload, meter: string): number[] =>
  rounds.map(({ [kind]: turn }) => Number(turn.byVerb[verb][meter]) / turn.messages);

const rates = (rounds: Round[], workload: Workload): number[] =>
  secondsEach(rounds, workload, 'elapsed').map((seconds) => 1 / seconds);

const costs = (rounds: Round[], workload: Workload): string =>
  ['client', 'server']
    .map((meter) => formatNumber(1e6 * median(secondsEach(rounds, workload, meter))))
    .join(' + ');

export const sqs: Case = {
  name: 'sqs',
  summary: 'send, receive and delete through the AWS SDK, beside ElasticMQ',
  minutes: 6,
  gigabytes: 4,
  async run(lab) {
    await using parts = new AsyncDisposableStack();
    const turns: Record<string, () => Promise<Round>> = {};
    for (const [name, { start, warmUp, turn }] of Object.entries(SERVERS)) {
      const endpoint = await start(lab, parts);
      // Twice each, since code that was compiled for one kind of call is compiled again when it meets the other.
      for (const kind of [...KINDS, ...KINDS])
        await runCycles(endpoint, scaled(lab, kind), lab.seconds(warmUp / 2));
      turns[name] = () => takeTurns(lab, name, endpoint, turn);
    }
    const results = await lab.interleave(turns);

    const table = (title: string, cell: (rounds: Round[], workload: Workload) => Cell): Table => ({
      title,
      columns: ['Server', ...WORKLOADS.map(({ title }) => title)],
      rows: Object.entries(results).map(([name, rounds]) => [
        name,
        ...WORKLOADS.map((workload) => cell(rounds, workload)),
      ]),
    });
    return {
      figures: WORKLOADS.map((workload) => {
        const of = (name: string): number[] => rates(results[name] ?? [], workload);
        return atLeast(2, ratio(`${workload.title}, to ${RIVAL}`, of(OURS), of(RIVAL), 'messages/s'));
      }),
      tables: [
        table('Messages a second', (rounds, workload) => spread(rates(rounds, workload))),
        table('Processor time for a message, µs: client + server with its database', costs),
      ],
      versions: sqsVersions(),
    };
  },
};
