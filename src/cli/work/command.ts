import { Command, InvalidArgumentError } from 'commander';
import { seconds } from '../commands/values.ts';
import { type Kind, wholeNumber } from '../config-values.ts';
import type { WorkFlags } from './work.ts';

const MIB = 1024 * 1024;
const DAY = 86_400;

export function workCommand(): Command {
  return new Command('work')
    .description('run a command once for each job')
    .usage('--queue <name> [options] -- <command> [arguments...]')
    .argument('<command...>', 'run without a shell, with the payload on standard input')
    .requiredOption('--queue <name>', 'queue to work on; repeat it in order of preference', appended)
    .option('--concurrency <number>', 'most commands at once', parsed(wholeNumber(1, 10_000)), 1)
    .option('--lease <duration>', "length of a lease (default: the queue's)", duration(1, DAY / 2))
    .option(
      '--heartbeat <duration>',
      'time between heartbeats (default: a third of the lease)',
      duration(0.01, DAY),
    )
    .option('--grace <duration>', 'at shutdown, time until commands get SIGTERM', duration(0, DAY), 5)
    .option('--kill-after <duration>', 'time from SIGTERM to SIGKILL', duration(0, DAY), 4)
    .option('--max-output <bytes>', 'largest result', parsed(wholeNumber(1024, 15 * MIB)), MIB)
    .option('--poll-interval <duration>', 'poll instead of holding a request open', duration(0.01, DAY))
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

function duration(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = seconds(text.trim());
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`It must be from ${least} to ${most} seconds.`);
  };
}
