import { Command, InvalidArgumentError } from 'commander';
import { type Kind, seconds, wholeNumber } from '../config-values.ts';

export interface WorkFlags {
  queue: string[];
  concurrency: number;
  grace: number;
  killAfter: number;
  maxOutput: number;
  lease?: number;
  heartbeat?: number;
  pollInterval?: number;
  workerId?: string;
  url?: string;
  key?: string;
}

const MIB = 1024 * 1024;
const DAY = 86_400;

export function workCommand(): Command {
  return new Command('work')
    .description('run a command once for each job')
    .usage('--queue <name> [options] -- <command> [arguments...]')
    .argument('<command...>', 'run without a shell, with the payload on standard input')
    .requiredOption('--queue <name>', 'queue to work on; repeat it in order of preference', appended)
    .option('--concurrency <number>', 'most commands at once', parsed(wholeNumber(1, 10_000)), 1)
    .option('--lease <seconds>', "length of a lease (default: the queue's)", parsed(seconds(1, DAY / 2)))
    .option(
      '--heartbeat <seconds>',
      'time between heartbeats (default: a third of the lease)',
      parsed(seconds(0.01, DAY)),
    )
    .option('--grace <seconds>', 'at shutdown, time until commands get SIGTERM', parsed(seconds(0, DAY)), 5)
    .option('--kill-after <seconds>', 'time from SIGTERM to SIGKILL', parsed(seconds(0, DAY)), 4)
    .option('--max-output <bytes>', 'largest result', parsed(wholeNumber(1024, 15 * MIB)), MIB)
    .option('--poll-interval <seconds>', 'poll instead of holding a request open', parsed(seconds(0.01, DAY)))
    .option('--worker-id <name>', 'name shown to operators')
    .option('--url <url>', "the service's address (LEASEHOLD_URL)")
    .option('--key <key>', 'an API key with the work scope (LEASEHOLD_KEY)')
    .showHelpAfterError("(put -- before the command; see 'leasehold work --help')")
    .action(async (argv: [string, ...string[]], flags: WorkFlags) => {
      await (await import('./work.ts')).work(argv, flags);
    });
}

function appended(name: string, earlier: string[] = []): string[] {
  return [...earlier, name];
}

function parsed(kind: Kind<number>): (text: string) => number {
  return (text) => {
    const value = kind.read(text.trim());
    if (value === undefined) throw new InvalidArgumentError(`It must be ${kind.expected}.`);
    return value;
  };
}
