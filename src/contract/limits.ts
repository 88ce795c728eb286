const KIB = 1024;
const MIB = 1024 * KIB;

/** Every fixed limit of the API. */
export const LIMITS = {
  nameLength: 128,
  /** In characters, of `type`, `group`, keys, `ref` and `workerId`. */
  labelLength: 255,
  /** Of `payload`, `result` and `checkpoint`, unless the service is configured otherwise. */
  payloadBytes: MIB,
  progressBytes: 4 * KIB,
  metadataBytes: 4 * KIB,
  nesting: 256,
  bodyBytes: 32 * MIB,
  /** Fields and list items in a body, not counting those within any-JSON values. */
  valuesPerBody: 1_000_000,
  /** Of a claim or a list, which return fewer jobs to stay under it. */
  answerBytes: 32 * MIB,
  /** How long a request's `Idempotency-Key` is remembered. */
  receiptSeconds: 3600,
  /** How long the audit log is kept. */
  auditSeconds: 90 * 86_400,
  /** In one bulk call or batch, or one `children`. */
  jobsPerEnqueue: 10_000,
  /** In one claim, or one batch of lease calls. */
  jobsPerClaim: 1000,
  queuesPerClaim: 100,
  queuesPerKey: 100,
  dependenciesPerJob: 10_000,
  /** Of all the jobs in one bulk call, or one `children`. */
  dependenciesPerCall: 500_000,
  tagsPerJob: 16,
  stepsPerJob: 10_000,
  /** Of all a job's steps, as a claim gives them. */
  stepBytes: 8 * MIB,
  /** That no wait has taken yet, and the bytes of their payloads. */
  signalsPerJob: 1000,
  signalBytes: 8 * MIB,
  signalsPerWait: 100,
  /** That a job keeps, and that one call may bring. */
  logLines: 1000,
  logLineBytes: 4 * KIB,
  /** The longest life of a watch token. */
  watchSeconds: 86_400,
  /** In characters, of `push.url`. */
  urlLength: 4096,
  /** How long a push secret signs on after its rotation. */
  formerSecretSeconds: 86_400,
  /** The longest wait that a receiver's `Retry-After` gets. */
  retryAfterSeconds: 3600,
  limitsPerQueue: 16,
  pageSize: 1000,
  errorsShown: 100,
  priority: 1000,
  maxAttempts: 10_000,
  waitSeconds: 55,
  leaseSeconds: 43_200,
  /** Ten years, with their leap days. */
  delaySeconds: 3653 * 86_400,
  cost: Number.MAX_SAFE_INTEGER,
  /** Of concurrency, of starts in a rate limit, and of failures before a backoff. */
  count: 1_000_000_000,
  weight: 10_000,
  failureWindow: 1000,
} as const;

export const DEFAULT_PAGE_SIZE = 50;
