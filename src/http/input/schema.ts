import type { Schema } from '../../contract/index.ts';

export type { Schema };

const UNDERSTOOD =
  /^(type|properties|required|additionalProperties|items|(min|max)(Items|Length|imum)|exclusiveMinimum|enum|format|pattern|title|description|examples|x-.*)$/;

/** Stops the service from starting with a rule that it publishes and would not enforce. */
export function assertEnforced(schema: Schema): void {
  const keyword = Object.keys(schema).find((key) => !UNDERSTOOD.test(key));
  if (keyword) throw new Error(`Request schemas cannot use "${keyword}": nothing would enforce it.`);
}
