import type { Command } from 'commander';
import type { LogLine } from '../../client/index.ts';
import { LIMITS } from '../../contract/limits.ts';
import { action, type Context, type Host } from './action.ts';
import { moment } from './terminal/words.ts';
import { jobArgument, seconds } from './values.ts';

/** Long enough for the service to be restarted. */
const RECONNECT_SECONDS = 60;

export function addFollowing(jobs: Command, host: Host): void {
  const log = jobs
    .command('log')
    .addArgument(jobArgument())
    .description("print a job's log")
    .option('-f, --follow', 'go on until the job has finished; with --json, print one object a line');
  action<{ follow?: boolean }>(host, log, (context, id) =>
    (context.flags.follow ? followLog : showLog)(context, id),
  );

  const token = jobs
    .command('watch-token')
    .addArgument(jobArgument())
    .description("print a token with which a browser can follow a job's state and progress")
    .option('--expires-in <duration>', 'how long it lasts, up to a day (default: 1h)', seconds);
  action<{ expiresIn?: number }>(host, token, async ({ client, terminal, flags }, id) => {
    const made = await client.jobs.watchToken(id, { seconds: flags.expiresIn });
    terminal.remark(`Until ${moment(made.expiresAt)}, it opens ${client.url}/v1/jobs/${id}/events?token=…`);
    terminal.result(made, made.token);
  });
}

async function showLog({ client, terminal }: Context<unknown>, id: string): Promise<void> {
  const lines: LogLine[] = [];
  for await (const line of client.jobs.log(id, { limit: LIMITS.pageSize })) lines.push(line);
  if (lines.length === 0) terminal.remark(`Job ${id} has logged nothing.`);
  if (terminal.wantsJson) terminal.result(lines);
  else for (const line of lines) await terminal.item(line, rowsOf(line));
}

async function followLog({ client, terminal }: Context<unknown>, id: string): Promise<void> {
  // The stream would wait for a service that was never there for as long as for one that restarts.
  await client.jobs.logPage(id, { limit: 1 });
  for await (const { event, data } of client.jobs.events(id, { retrySeconds: RECONNECT_SECONDS })) {
    if (event === 'log') await terminal.item(data, rowsOf(data));
    else if (event === 'state') terminal.remark(`Job ${id} is ${data.state}.`);
  }
}

/** A message's further lines are indented, so that none can pass for a line of its own. */
function rowsOf({ at, attempt, level, message }: LogLine): string[] {
  const start = `${moment(at)}  #${attempt}  ${level.padEnd(5)}  `;
  const rows = message.replaceAll('\t', '    ').split(/\r?\n/);
  return rows.map((row, index) => (index === 0 ? start : ' '.repeat(start.length)) + row);
}
