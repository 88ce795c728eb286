const MESSAGE_ID = /^[0-9a-f]{8}-[0-9a-f]{4}-4(\d{3})-8(\d{3})-(\d{12})$/i;

/** The job's id that an SQS message id spells with its last 18 digits. Undefined for any other text. */
export function jobIdOfMessage(text: string): string | undefined {
  const digits = MESSAGE_ID.exec(text)?.slice(1).join('');
  return digits && String(BigInt(digits));
}
