import { type Command, Option } from 'commander';
import { SetupError } from '../db/errors.ts';
import {
  addressRanges,
  anyText,
  bearerKey,
  type Kind,
  longSecret,
  oneOf,
  onOrOff,
  origins,
  pathPrefix,
  postgresUrl,
  seconds,
  siteUrl,
  wholeNumber,
} from './config-values.ts';

interface Setting<Value> {
  readonly env: string;
  readonly kind: Kind<NonNullable<Value>>;
  readonly fallback: Value;
  /** Without it, the flag is left out of the help. */
  readonly help?: string;
}

function setting<Value>(env: string, kind: Kind<Value & {}>, fallback: Value, help?: string): Setting<Value> {
  return { env, kind, fallback, help };
}

function optional<Value extends {}>(
  env: string,
  kind: Kind<Value>,
  help?: string,
): Setting<Value | undefined> {
  return { env, kind, fallback: undefined, help };
}

const MIB = 1024 * 1024;
const LOG_LEVELS = ['fatal', 'error', 'warn', 'info', 'debug', 'trace', 'silent'];

/** Each is also a flag, named after its key. */
export const DATABASE_SETTINGS = {
  databaseUrl: optional('DATABASE_URL', postgresUrl, 'PostgreSQL to use instead of the embedded database'),
  dataDir: setting<string>(
    'LEASEHOLD_DATA_DIR',
    anyText('folder'),
    '.leasehold',
    'folder of the embedded database',
  ),
  poolSize: setting<number>(
    'LEASEHOLD_POOL_SIZE',
    wholeNumber(1, 1000),
    10,
    'most connections for statements',
  ),
  databaseTimeoutSeconds: setting<number>(
    'LEASEHOLD_DATABASE_TIMEOUT_SECONDS',
    seconds(0.1, 3600),
    15,
    'longest a statement may take',
  ),
  migrations: optional('LEASEHOLD_MIGRATIONS', anyText('folder')),
};

export const SETTINGS = {
  host: setting<string>('HOST', anyText('address'), '127.0.0.1', 'address to listen on'),
  port: setting<number>('PORT', wholeNumber(0, 65_535), 8080, 'port to listen on; 0 takes a free one'),
  adminKey: optional('LEASEHOLD_ADMIN_KEY', bearerKey, 'the first API key; needed beyond loopback'),
  secret: optional(
    'LEASEHOLD_SECRET',
    longSecret,
    'what tokens and other secrets are made from; the same on every instance',
  ),
  basePath: optional('LEASEHOLD_BASE_PATH', pathPrefix, 'path prefix that a proxy passes on, such as /eu'),
  publicUrl: optional('LEASEHOLD_PUBLIC_URL', siteUrl, 'where SQS clients reach the service, for queue URLs'),
  corsOrigins: optional('LEASEHOLD_CORS_ORIGINS', origins, 'sites whose pages may call the service'),
  pushAllow: optional(
    'LEASEHOLD_PUSH_ALLOW',
    addressRanges,
    'ranges that push may call besides public addresses',
  ),
  logLevel: setting<string>('LOG_LEVEL', oneOf('level', LOG_LEVELS), 'info', LOG_LEVELS.join(', ')),
  ...DATABASE_SETTINGS,
  listenUrl: optional(
    'LEASEHOLD_LISTEN_URL',
    postgresUrl,
    'the same database without its pooler, for LISTEN',
  ),
  maxPayloadBytes: setting<number>(
    'LEASEHOLD_MAX_PAYLOAD_BYTES',
    wholeNumber(1, 15 * MIB),
    MIB,
    'largest payload, result or checkpoint',
  ),
  maxWaitingClaims: setting<number>(
    'LEASEHOLD_MAX_WAITING_CLAIMS',
    wholeNumber(1, 1_000_000),
    10_000,
    'most claims that may wait on this instance',
  ),
  maxStreams: setting<number>(
    'LEASEHOLD_MAX_STREAMS',
    wholeNumber(1, 1_000_000),
    10_000,
    'most event streams that may be open on this instance',
  ),
  maxBytesInFlight: setting<number>(
    'LEASEHOLD_MAX_BYTES_IN_FLIGHT',
    wholeNumber(1, 16_384 * MIB),
    64 * MIB,
    'most bytes of unanswered requests of each kind',
  ),
  maxAnswerBytesInFlight: setting<number>(
    'LEASEHOLD_MAX_ANSWER_BYTES_IN_FLIGHT',
    wholeNumber(32 * MIB, 16_384 * MIB),
    64 * MIB,
    'most bytes of answers that callers have yet to read',
  ),
  maxJobsInFlight: setting<number>(
    'LEASEHOLD_MAX_JOBS_IN_FLIGHT',
    wholeNumber(1, 100_000_000),
    100_000,
    'most jobs in unanswered enqueues',
  ),
  requestTimeoutSeconds: setting<number>(
    'LEASEHOLD_REQUEST_TIMEOUT_SECONDS',
    seconds(0.1, 3600),
    60,
    'longest a caller may take to send a request',
  ),
  keepAliveSeconds: setting<number>(
    'LEASEHOLD_KEEP_ALIVE_SECONDS',
    seconds(1, 86_400),
    620,
    'how long an idle connection stays open',
  ),
  shutdownDelaySeconds: setting<number>(
    'LEASEHOLD_SHUTDOWN_DELAY_SECONDS',
    seconds(0, 3600),
    0,
    'how long to serve on after the signal to stop',
  ),
  retention: setting<boolean>('LEASEHOLD_RETENTION', onOrOff, true, 'whether this instance deletes old jobs'),
};

type Settings = Record<string, Setting<unknown>>;
type Values<Table extends Settings> = { readonly [Key in keyof Table]: Table[Key]['fallback'] };
export type Config = Values<typeof SETTINGS>;
export type Flags = Record<string, string | undefined>;

const flagOf = (key: string): string => `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

export function addFlags(command: Command, settings: Settings): Command {
  for (const [key, { env, kind, fallback, help }] of Object.entries(settings)) {
    const shown = fallback === undefined ? '' : `, default ${fallback === true ? 'on' : fallback}`;
    command.addOption(
      new Option(`${flagOf(key)} <${kind.placeholder}>`, `${help} (${env}${shown})`).hideHelp(!help),
    );
  }
  return command;
}

/** A flag wins over the environment. An empty value counts as not given, since that is what Compose passes. */
export function readSettings<Table extends Settings>(
  settings: Table,
  flags: Flags,
  environment: Flags,
): Values<Table> {
  const entries = Object.entries(settings).map(([key, { env, kind, fallback }]) => {
    const text = (flags[key] ?? environment[env] ?? '').trim();
    if (text === '') return [key, fallback];
    const value = kind.read(text);
    if (value !== undefined) return [key, value];
    const name = flags[key] === undefined ? env : flagOf(key);
    const given = kind.faultOf?.(text) ?? `it is ${JSON.stringify(text)}`;
    throw new SetupError(
      `${name} must be ${kind.expected}${kind.secret && !kind.faultOf ? '' : `; ${given}`}.`,
    );
  });
  return Object.fromEntries(entries);
}

export function readConfig(flags: Flags, environment: Flags): Config {
  const config = readSettings(SETTINGS, flags, environment);
  if (config.adminKey === undefined && !/^(localhost|::1|127(\.\d{1,3}){3})$/i.test(config.host)) {
    throw new SetupError(
      `Without LEASEHOLD_ADMIN_KEY the service listens on loopback only, and HOST is ${JSON.stringify(config.host)}. Set a key, such as the output of "openssl rand -hex 32".`,
    );
  }
  if (config.listenUrl !== undefined && config.databaseUrl === undefined) {
    throw new SetupError('LEASEHOLD_LISTEN_URL is set, but DATABASE_URL is not. Set both, or neither.');
  }
  return config;
}
