// The options of a job as SQL sees them. Nothing is declared here: an option is a field of `NewJob`, it is
// stored if `jobs` has a column under its name, and it is copied to `live_jobs` if that has one too.
import { type Column, getTableColumns, is, SQL } from 'drizzle-orm';
import { DEFAULTS, NewJob, QueueDefaults, type Schema } from '../../contract/index.ts';
import { jobs, liveJobs } from '../tables/index.ts';

export interface JobOption {
  /** As in the API. */
  readonly name: string;
  readonly column: string;
  readonly type: string;
  readonly inJobs: boolean;
  readonly inLiveJobs: boolean;
  readonly hasQueueDefault: boolean;
  /** The service's default. */
  readonly fallback: unknown;
}

const JOBS: Record<string, Column> = getTableColumns(jobs);
const LIVE_JOBS: Record<string, Column> = getTableColumns(liveJobs);

/** The tables have an empty group where the API has none. */
const FALLBACKS: Record<string, unknown> = { ...DEFAULTS.job, group: '' };

/** An enqueue writes every option's column, so PostgreSQL itself would never apply a column's default. */
function fallbackOf(name: string): unknown {
  const fallback = FALLBACKS[name] ?? JOBS[name]?.default;
  const needsOne = name in JOBS && (JOBS[name]?.notNull || LIVE_JOBS[name]?.notNull);
  if (is(fallback, SQL) || (needsOne && fallback === undefined)) {
    throw new Error(
      `The column of the option ${name} needs a plain value in DEFAULTS.job, or to be nullable.`,
    );
  }
  return fallback;
}

/** For an option that has no column. */
function typeOf({ type = 'string', format, items }: Schema): string {
  if (items) return `${typeOf(items)}[]`;
  if (format === 'date-time') return 'timestamptz';
  const types = { string: 'text', integer: 'bigint', number: 'float8', boolean: 'boolean' };
  return types[type as keyof typeof types] ?? 'jsonb';
}

// Payloads travel in an argument of their own, and refs are resolved before the call.
const { payload: _payload, dependsOnRefs: _refs, ...schemas } = NewJob.properties;

export const JOB_OPTIONS: readonly JobOption[] = Object.entries(schemas).map(([name, schema]) => ({
  name,
  column: JOBS[name]?.name ?? name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
  type: JOBS[name]?.getSQLType().replace(/ collate .*/, '') ?? typeOf(schema as Schema),
  inJobs: name in JOBS,
  inLiveJobs: name in LIVE_JOBS,
  hasQueueDefault: name in QueueDefaults.properties,
  fallback: fallbackOf(name),
}));
