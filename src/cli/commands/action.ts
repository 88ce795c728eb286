import type { Command } from 'commander';
import { type ClientOptions, Leasehold } from '../../client/index.ts';
import { asFailure, EXIT, Failure } from './failure.ts';
import { type Streams, Terminal } from './terminal/terminal.ts';

/** What the commands use of `process`. */
export interface Host extends Streams {
  readonly env: Record<string, string | undefined>;
  exitCode?: number | string | null | undefined;
  exit(code: number): never;
  once(signal: 'SIGINT' | 'SIGTERM', listener: () => void): unknown;
}

export interface Context<Flags> {
  readonly client: Leasehold;
  readonly terminal: Terminal;
  readonly flags: Flags;
  readonly host: Host;
  /** Another client of the same service. */
  connect(options: ClientOptions): Leasehold;
}

interface CommonFlags {
  url?: string;
  key?: string;
  json?: boolean;
}

/** Somebody is waiting at a prompt, so a service that is away is reported soon. */
const RETRY_SECONDS = 2;

/** Gives a command the common flags and its work, and turns what the work throws into an exit code. */
export function action<Flags, Args extends unknown[] = [string]>(
  host: Host,
  command: Command,
  work: (context: Context<Flags>, ...args: Args) => Promise<void>,
): void {
  command
    .optionsGroup('Common options:')
    .option('--json', 'print JSON')
    .option('--url <url>', 'the service (default: LEASEHOLD_URL, else http://127.0.0.1:8080)')
    .option('--key <key>', 'the API key (default: LEASEHOLD_KEY, which other users cannot see)')
    .helpOption('-h, --help', 'show this help')
    .action(async () => {
      const { url, key, json = false, ...flags } = command.opts<CommonFlags>();
      const terminal = new Terminal(host, json);
      // The reader has seen enough, as `head` does.
      host.stdout.on('error', (error: NodeJS.ErrnoException) => {
        if (error.code !== 'EPIPE') throw error;
        host.exit(Number(host.exitCode ?? 0));
      });
      const address = {
        url: url ?? (host.env.LEASEHOLD_URL || undefined),
        key: key ?? host.env.LEASEHOLD_KEY ?? '',
      };
      const connect = (options: ClientOptions): Leasehold => clientWith({ ...address, ...options });
      try {
        const client = connect({ json: 'text', retrySeconds: RETRY_SECONDS });
        await work(
          { client, connect, terminal, flags: flags as Flags, host },
          ...(command.processedArgs as Args),
        );
      } catch (error) {
        const { message, exitCode } = asFailure(error);
        terminal.remark(`leasehold: ${message}`);
        host.exitCode = exitCode;
      }
    });
}

function clientWith(options: ClientOptions): Leasehold {
  try {
    return new Leasehold(options);
  } catch (error) {
    throw new Failure((error as Error).message, EXIT.usage);
  }
}

/** Lets a long command stop tidily at the first Ctrl-C. A second ends the process. */
export function interruption(host: Host): AbortSignal {
  const controller = new AbortController();
  const interrupt = (): void => controller.abort(new Failure('Interrupted.', EXIT.interrupted));
  host.once('SIGINT', interrupt);
  host.once('SIGTERM', interrupt);
  return controller.signal;
}

export async function confirm(
  { terminal, flags }: Context<{ yes?: boolean }>,
  question: string,
): Promise<void> {
  if (flags.yes) return;
  const answer = await terminal.ask(`${question} [y/N] `);
  if (answer === undefined) throw new Failure(`${question} Add --yes to go ahead.`, EXIT.usage);
  if (!/^\s*y(es)?\s*$/i.test(answer)) throw new Failure('Nothing was changed.');
}

export function withExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((line) => `  ${line}`).join('\n')}`);
}
