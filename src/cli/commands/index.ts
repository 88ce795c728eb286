import type { Command } from 'commander';
import type { Host } from './action.ts';
import { addDemo } from './demo/command.ts';
import { addDoctor } from './doctor.ts';
import { addEnqueue } from './enqueue/command.ts';
import { EXIT } from './failure.ts';
import { addGroups } from './groups.ts';
import { addJobs } from './jobs.ts';
import { addKeys } from './keys.ts';
import { addQueues } from './queues.ts';
import { addSchedules } from './schedules.ts';
import { safeText } from './terminal/safe-text.ts';
import { addWorkers } from './workers.ts';

const COMMANDS = {
  enqueue: addEnqueue,
  jobs: addJobs,
  queues: addQueues,
  groups: addGroups,
  schedules: addSchedules,
  workers: addWorkers,
  keys: addKeys,
  doctor: addDoctor,
  demo: addDemo,
};

/** The commands that talk to a running service. */
export function addOperatorCommands(program: Command, host: Host = process): void {
  for (const [name, define] of Object.entries(COMMANDS)) {
    // Subcommands inherit these settings.
    const command = program
      .command(name)
      .exitOverride(({ exitCode }) => host.exit(exitCode === 0 ? 0 : EXIT.usage))
      .showHelpAfterError('Add --help to see how it is used.')
      .configureOutput({
        writeOut: (text) => host.stdout.write(text),
        writeErr: (text) => host.stderr.write(text),
        outputError: (text, write) => write(text.split('\n').map(safeText).join('\n')),
      });
    define(command, host);
  }
}
