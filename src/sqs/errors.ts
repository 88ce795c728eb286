const LEGACY = 'AWS.SimpleQueueService.';

/** By the name of its shape: an error's HTTP status, and the code that Query clients know it by, if that differs. */
export const ERRORS = {
  AccessDenied: [403],
  BatchEntryIdsNotDistinct: [400, `${LEGACY}BatchEntryIdsNotDistinct`],
  BatchRequestTooLong: [400, `${LEGACY}BatchRequestTooLong`],
  EmptyBatchRequest: [400, `${LEGACY}EmptyBatchRequest`],
  IncompleteSignature: [400],
  InternalFailure: [500],
  InvalidAction: [400],
  InvalidAttributeName: [400],
  InvalidAttributeValue: [400],
  InvalidBatchEntryId: [400, `${LEGACY}InvalidBatchEntryId`],
  InvalidClientTokenId: [403],
  InvalidMessageContents: [400],
  InvalidParameterValue: [400],
  InvalidState: [409],
  MalformedQueryString: [400],
  MessageNotInflight: [400, `${LEGACY}MessageNotInflight`],
  MissingAction: [400],
  MissingAuthenticationToken: [403],
  MissingParameter: [400],
  OverLimit: [403],
  QueueDeletedRecently: [400, `${LEGACY}QueueDeletedRecently`],
  QueueDoesNotExist: [400, `${LEGACY}NonExistentQueue`],
  QueueNameExists: [400, 'QueueAlreadyExists'],
  ReceiptHandleIsInvalid: [404],
  RequestExpired: [400],
  RequestThrottled: [403],
  ResourceNotFoundException: [404],
  SerializationException: [400],
  ServiceUnavailable: [503],
  SignatureDoesNotMatch: [403],
  TooManyEntriesInBatchRequest: [400, `${LEGACY}TooManyEntriesInBatchRequest`],
  UnsupportedOperation: [400, `${LEGACY}UnsupportedOperation`],
} as const satisfies Record<string, readonly [status: number, legacyCode?: string]>;

export type ErrorShape = keyof typeof ERRORS;

/** A refusal in SQS's own terms. */
export class SqsError extends Error {
  readonly shape: ErrorShape;

  constructor(shape: ErrorShape, message: string) {
    super(message);
    this.shape = shape;
  }

  get status(): number {
    return ERRORS[this.shape][0];
  }

  /** For the Query protocol, the header `x-amzn-query-error`, and a batch's failed entries. */
  get code(): string {
    return ERRORS[this.shape][1] ?? this.shape;
  }
}

export const noSuchQueue = (): SqsError =>
  new SqsError('QueueDoesNotExist', 'The specified queue does not exist.');

export const missingParameter = (name: string): SqsError =>
  new SqsError('MissingParameter', `The request must contain the parameter ${name}.`);

/** In SQS's words, which some programs match. */
export function invalidParameter(name: string, value: unknown, reason: string): SqsError {
  const shown = String(value).slice(0, 1024);
  return new SqsError(
    'InvalidParameterValue',
    `Value ${shown} for parameter ${name} is invalid. Reason: ${reason}`,
  );
}
