import { ApiError, ConnectionError } from '../../../client/index.ts';
import { grantFor } from '../../../engine/keys/grant.ts';
import { type Context, confirm, interruption } from '../action.ts';
import { asFailure, Failure } from '../failure.ts';
import { counted } from '../terminal/words.ts';
import { readCurrent } from './current.ts';
import { diffOf, headingOf } from './diff.ts';
import { Fault } from './file/faults.ts';
import { loadFile } from './file/load.ts';
import { LAST_LINE } from './file/marks.ts';
import type { Change, Planning } from './plan/change.ts';
import { checkChanges, planChanges } from './plan/plan.ts';
import { withShortUrls } from './plan/push.ts';
import { noteRetention } from './plan/retention.ts';

export interface ApplyFlags {
  dryRun?: boolean;
  prune?: boolean;
  yes?: boolean;
}

interface Plan {
  readonly changes: Change[];
  readonly notes: string[];
  /** To be answered before the first write. */
  readonly questions: string[];
}

/** The first `applied` changes are made. With `isUnsure`, the next one may be too. */
interface Outcome {
  readonly applied: number;
  readonly failure?: Failure;
  readonly isUnsure?: boolean;
}

export async function applySettings(context: Context<ApplyFlags>, path: string): Promise<void> {
  const { terminal, flags } = context;
  const { changes, notes, questions } = await planOrRefuse(context, path);
  if (terminal.wantsJson) for (const note of notes) terminal.remark(note);
  else terminal.document([...changes.flatMap(diffOf), ...notes]);

  if (!flags.dryRun && questions.length > 0) await confirm(context, `${questions.join(' ')} Apply the file?`);
  const outcome: Outcome = flags.dryRun ? { applied: 0 } : await write(context, changes);
  const { applied, failure, isUnsure } = outcome;
  const listed = changes.map(({ action, kind, name, queue, before, after }, index) => {
    const isApplied = index === applied && isUnsure ? null : index < applied;
    return { action, kind, name, queue, before, after, applied: isApplied };
  });
  if (terminal.wantsJson) terminal.result({ changes: listed, notes, error: failure?.message ?? null });
  else terminal.document(summaryOf(changes, outcome, flags));
  if (failure) throw failure;
}

async function planOrRefuse(context: Context<ApplyFlags>, path: string): Promise<Plan> {
  const faults: Fault[] = [];
  try {
    const plan = await planFor(context, path, faults);
    if (plan && faults.length === 0) return plan;
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    faults.push(error);
  }
  for (const { place, message } of faults.sort((a, b) => a.place.line - b.place.line))
    context.terminal.remark(`${path === '-' ? 'stdin' : path}:${place.line}:${place.col}: ${message}`);
  throw new Failure(`${counted(faults.length, 'fault')}. Nothing was changed.`);
}

async function planFor(
  { client, host, flags }: Context<ApplyFlags>,
  path: string,
  faults: Fault[],
): Promise<Plan | undefined> {
  const { prune = false, dryRun = false } = flags;
  const { wanted, isWhole } = await loadFile(host, path, faults);
  // An entry that could not be read would count as missing, and lead to faults that are none.
  if (faults.length > 0) return undefined;
  if (prune && !isWhole && Object.values(wanted).every(({ size }) => size === 0)) {
    const cure = `If that is meant, end it with the line "${LAST_LINE}".`;
    throw new Fault(
      { line: 1, col: 1 },
      `The file lists nothing, so --prune would remove everything. ${cure}`,
    );
  }

  const current = await readCurrent(client);
  const grant = grantFor({ ...current.key, id: current.key.id ?? '' });
  const planning: Planning = { client, current, wanted, grant, prune, notes: [], faults };
  const changes = await planChanges(planning);
  await checkChanges(planning, changes, dryRun);
  if (faults.length > 0) return undefined;

  const questions: string[] = [];
  if (await noteRetention(planning, changes))
    questions.push('A shorter retention will delete finished jobs.');
  if (!isWhole && changes.some(({ node }) => !node))
    questions.push(
      `The file has no line "${LAST_LINE}", so it may be cut short, and --prune removes what it lacks.`,
    );
  return { changes: changes.map(withShortUrls), notes: planning.notes, questions };
}

async function write({ host, terminal }: Context<ApplyFlags>, changes: Change[]): Promise<Outcome> {
  const signal = interruption(host);
  for (const [index, change] of changes.entries()) {
    try {
      signal.throwIfAborted();
      terminal.progress(headingOf(change), index / changes.length);
      await change.write();
    } catch (error) {
      const { message, exitCode } = asFailure(error);
      const isUnsure =
        error instanceof ConnectionError
          ? error.mayHaveArrived
          : error instanceof ApiError && error.status >= 500;
      return {
        applied: index,
        isUnsure,
        failure: new Failure(`Stopped at "${headingOf(change)}". ${message}`, exitCode),
      };
    }
  }
  return { applied: changes.length };
}

function summaryOf(
  changes: Change[],
  { applied, failure, isUnsure }: Outcome,
  { dryRun }: ApplyFlags,
): string[] {
  const count = counted(changes.length, 'change');
  if (changes.length === 0) return ['Nothing to change.'];
  if (dryRun) return [`${count} to make. This is a dry run, so nothing was changed.`];
  if (!failure) return [`Made ${count}.`];
  const part = (title: string, from: number, to?: number): string[] => {
    const headings = changes.slice(from, to).map((change) => `  ${headingOf(change)}`);
    return headings.length > 0 ? [title, ...headings] : [];
  };
  const notFrom = isUnsure ? applied + 1 : applied;
  return [
    ...part('Applied:', 0, applied),
    ...part('Not confirmed, and perhaps applied:', applied, notFrom),
    ...part('Not applied:', notFrom),
    'Applying the file again does what is left.',
  ];
}
