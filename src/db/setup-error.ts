/** Something that the operator has to put right before the service can start. The message is one line. */
export class SetupError extends Error {
  override readonly name = 'SetupError';
}
