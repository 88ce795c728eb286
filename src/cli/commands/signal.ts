import { type Command, Option } from 'commander';
import { action, type Context, type Host, withExamples } from './action.ts';
import { EXIT, Failure } from './failure.ts';
import { jobId, json } from './values.ts';

interface Flags {
  job?: string;
  queue?: string;
  uniqueKey?: string;
  idempotencyKey?: string;
}

export function addSignal(command: Command, host: Host): void {
  command
    .summary('send a job a signal')
    .description('Sends a job a signal, which is kept until the job waits for it.')
    .argument('<name>', 'what the job waits for it by')
    .argument('[payload]', 'what the job gets, as JSON', json)
    .addOption(new Option('-j, --job <id>', 'the job').argParser(jobId).conflicts(['queue', 'uniqueKey']))
    .option('-q, --queue <queue>', 'or its queue,')
    .option('--unique-key <key>', 'and the key that it holds')
    .option('--idempotency-key <key>', 'sending the key again stores nothing');
  withExamples(
    command,
    `leasehold signal approval '{"by": "ada"}' --job 4711`,
    'leasehold signal paid --queue orders --unique-key order:77 --idempotency-key payment:9',
  );
  action(host, command, send);
}

async function send(
  { client, terminal, flags }: Context<Flags>,
  name: string,
  payload: unknown,
): Promise<void> {
  const { job, queue, uniqueKey, idempotencyKey } = flags;
  const to = queue !== undefined && uniqueKey !== undefined ? { queue, uniqueKey } : job;
  if (!to) throw new Failure('Name the job: give --job, or --queue and --unique-key.', EXIT.usage);
  const sent = await client.jobs.signal(to, { name, payload, idempotencyKey });
  // Without a key of the user's, a duplicate is the client's own repeat of this call.
  const isOld = sent.duplicate && idempotencyKey !== undefined;
  terminal.result(
    sent,
    isOld
      ? `A duplicate: job ${sent.id} already got a signal with this key.`
      : `Sent ${name} to job ${sent.id}.`,
  );
}
