import type { Command } from 'commander';
import { ApiError, type Job, type JobPatch, type PageQuery, type RetryRequest } from '../../client/index.ts';
import { action, type Context, type Host, withExamples } from './action.ts';
import { EXIT, Failure } from './failure.ts';
import { addFilterFlags, type FilterFlags, filterFromFlags } from './job-filter.ts';
import { JOB_COLUMNS, showJob, showOutcome } from './job-view.ts';
import { addFollowing } from './jobs-following.ts';
import { addLimitFlags, type LimitFlags, listNewest } from './newest.ts';
import { showSteps } from './steps-view.ts';
import { compactJson, shortened } from './terminal/words.ts';
import { jobArgument, jobId, json, seconds, timeOrDuration, whole } from './values.ts';

type ListFlags = FilterFlags & LimitFlags & { full?: boolean };

export function addJobs(jobs: Command, host: Host): void {
  withExamples(
    jobs.description('list, inspect, cancel and retry jobs'),
    'leasehold jobs --queue emails --state failed --finished-after 2h',
    'leasehold jobs --tag order:77',
    'leasehold jobs get 4711',
    'leasehold jobs log 4711 --follow',
    'leasehold jobs steps 4711',
    'leasehold jobs retry 4711 4712        # for many, see: leasehold queues retry',
  );

  const list = jobs.command('list', { isDefault: true }).description('list jobs, newest first');
  addLimitFlags(list, 'job').option('--full', 'include payloads and results');
  action(host, addFilterFlags(list).option('-q, --queue <queue>', 'only jobs in this queue'), listJobs);

  const get = jobs
    .command('get')
    .addArgument(jobArgument())
    .description('show a job, its errors, and why it is not running');
  action(host, get, getJob);

  const steps = jobs
    .command('steps')
    .addArgument(jobArgument())
    .description("list a job's recorded steps and unconsumed signals");
  action(host, steps, async ({ client, terminal }, id) => showSteps(terminal, await client.jobs.steps(id)));

  addFollowing(jobs, host);

  const wait = jobs
    .command('wait')
    .addArgument(jobArgument())
    .description('wait for a job to finish; exit 1 unless it completed')
    .option('--timeout <duration>', 'give up after this long', seconds);
  action<{ timeout?: number }>(host, wait, async ({ client, terminal, flags }, id) => {
    showOutcome(terminal, await client.jobs.wait(id, { timeoutSeconds: flags.timeout, retrySeconds: 60 }));
  });

  const set = jobs
    .command('set')
    .addArgument(jobArgument())
    .description('change a job that is neither running nor finished')
    .option('-p, --priority <number>', 'from -1000 to 1000, higher first', whole)
    .option('--run-at <time>', 'a time, or how long from now: 0 runs it at once', timeOrDuration(1))
    .option('--cost <number>', "how much of a worker's capacity it takes", whole)
    .option('--max-attempts <number>', 'the number of its last attempt', whole);
  action<JobPatch>(host, addReplayFlags(set), async ({ client, terminal, flags }, id) => {
    showJob(terminal, await client.jobs.patch(id, flags));
  });

  const cancel = jobs
    .command('cancel <id...>')
    .description('cancel jobs, with their children and dependants');
  action(host, cancel, (context, ids: string[]) =>
    changeEach(context, ids, (id) => context.client.jobs.cancel(id)),
  );

  const retry = jobs
    .command('retry <id...>')
    .description('give failed or cancelled jobs a new set of attempts');
  action(host, addReplayFlags(retry), retryJobs);
}

function addReplayFlags(command: Command): Command {
  return command
    .option(
      '--payload <json>',
      'a new payload; drops the checkpoint, and the steps unless --from-step is given',
      json,
    )
    .option('--from-step <name>', 'forget this step and those after it, so that they run again');
}

async function retryJobs(context: Context<RetryRequest>, ids: string[]): Promise<void> {
  const { client, flags } = context;
  if (flags.payload !== undefined && ids.length > 1)
    throw new Failure('--payload takes one job, since all of them would lose their own.', EXIT.usage);
  await changeEach(context, ids, (id) => client.jobs.retry(id, flags));
}

async function getJob({ client, terminal }: Context<unknown>, id: string): Promise<void> {
  const job = await client.jobs.get(id);
  if (terminal.wantsJson) return showJob(terminal, job);
  const history = await client.jobs.steps(id).catch((error) => {
    // An older release has no such route.
    if (error instanceof ApiError && error.status === 404) return undefined;
    throw error;
  });
  showJob(terminal, job, history);
}

async function listJobs({ client, terminal, flags }: Context<ListFlags>): Promise<void> {
  const { limit, all, full, ...filter } = flags;
  async function page(query: PageQuery) {
    const { jobs, nextCursor } = await client.jobs.page({ ...filterFromFlags(filter), full, ...query });
    return { items: jobs, nextCursor };
  }
  const values = {
    PAYLOAD: (job: Job) => shortened(compactJson(job.payload)),
    RESULT: (job: Job) => shortened(compactJson(job.result)),
  };
  const columns = { ...JOB_COLUMNS, ...(full ? values : {}) };
  await listNewest(terminal, { limit, all, page, columns, ifNone: 'No job matches.' });
}

/** A job that is refused is named, and does not stop the rest. */
function changeEach(
  { terminal, host }: Context<unknown>,
  ids: string[],
  change: (id: string) => Promise<Job>,
): Promise<void> {
  async function* changed(): AsyncGenerator<Job> {
    for (const id of ids) {
      try {
        yield await change(jobId(id));
      } catch (error) {
        const aboutThisJob = error instanceof ApiError && [400, 404, 409].includes(error.status);
        if (!aboutThisJob) throw error;
        terminal.remark(`leasehold: job ${id}: ${error.message}`);
        host.exitCode = EXIT.failed;
      }
    }
  }
  return terminal.list(changed(), JOB_COLUMNS, 'No job was changed.');
}
