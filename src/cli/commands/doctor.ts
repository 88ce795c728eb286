import type { Command } from 'commander';
import { ApiError, type DiagnosticCheck, type Leasehold } from '../../client/index.ts';
import { action, type Context, type Host } from './action.ts';
import { asFailure, EXIT } from './failure.ts';
import { counted } from './terminal/words.ts';

/** A diagnosis is of how things are now. */
const ONE_TRY = { retrySeconds: 0 };

export function addDoctor(doctor: Command, host: Host): void {
  doctor
    .description('check the service and its database, and say what to do')
    .option('--strict', 'exit 1 for a warning too');
  action(host, doctor, examine);
}

async function examine({ client, terminal, flags, host }: Context<{ strict?: boolean }>): Promise<void> {
  const checks: DiagnosticCheck[] = [];
  let step = 'service';
  try {
    await client.health({ ...ONE_TRY, requestTimeoutSeconds: 5 });
    checks.push({ name: step, status: 'ok', detail: `${client.url} answers.`, advice: null });
    step = 'diagnostics';
    checks.push(...(await client.diagnostics(ONE_TRY)).checks);
  } catch (error) {
    host.exitCode = asFailure(error).exitCode;
    checks.push({ status: 'error', detail: (error as Error).message, ...obstacle(step, error, client) });
  }

  const count = (status: string): number => checks.filter((check) => check.status === status).length;
  const [errors, warnings] = [count('error'), count('warning')];
  if (errors > 0 || (flags.strict && warnings > 0)) host.exitCode ??= EXIT.failed;

  const width = Math.max(...checks.map(({ name }) => name.length));
  const lines = checks.flatMap(({ name, status, detail, advice }) => [
    `${status.padEnd(7)}  ${name.padEnd(width)}  ${detail}`,
    ...(advice && status !== 'ok' ? [`${' '.repeat(width + 11)}To do: ${advice}`] : []),
  ]);
  const verdict =
    errors + warnings === 0
      ? 'All is well.'
      : `${counted(errors, 'error')}, ${counted(warnings, 'warning')}.`;
  terminal.result({ checks }, ...lines, '', verdict);
}

function obstacle(step: string, error: unknown, client: Leasehold): { name: string; advice: string } {
  const status = error instanceof ApiError ? error.status : undefined;
  if (step === 'diagnostics' && (status === 401 || status === 403)) {
    return { name: 'key', advice: 'Set LEASEHOLD_KEY to a key that has the read scope for all queues.' };
  }
  if (step === 'diagnostics' && status === 503) {
    return {
      name: 'database',
      advice:
        "Check that PostgreSQL is up and that the service's DATABASE_URL reaches it. The service's log has the reason.",
    };
  }
  return {
    name: step,
    advice: `Start the service with "leasehold serve", or set LEASEHOLD_URL if it is not at ${client.url}.`,
  };
}
