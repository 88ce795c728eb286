import { SqsError } from '../errors.ts';

export const MOST_PER_CALL = 10;

export interface BatchInput<Entry> {
  readonly QueueUrl: string;
  readonly Entries?: readonly (Entry & { readonly Id: string })[];
}

export interface BatchOutput {
  readonly Successful: object[];
  readonly Failed: object[];
}

/** What became of each entry, in order. */
export type Outcomes<Done> = (Done | SqsError)[];

export function checkEntries<Entry>(
  action: string,
  { Entries = [] }: BatchInput<Entry>,
): readonly (Entry & { Id: string })[] {
  if (Entries.length === 0) {
    throw new SqsError(
      'EmptyBatchRequest',
      `There should be at least one ${action}RequestEntry in the request.`,
    );
  }
  if (Entries.length > MOST_PER_CALL) {
    const message = `Maximum number of entries per request are ${MOST_PER_CALL}. You have sent ${Entries.length}.`;
    throw new SqsError('TooManyEntriesInBatchRequest', message);
  }
  for (const [index, { Id }] of Entries.entries()) {
    if (!/^[\w-]{1,80}$/.test(Id)) {
      const message =
        'A batch entry id can only contain alphanumeric characters, hyphens and underscores. It can be at most 80 letters long.';
      throw new SqsError('InvalidBatchEntryId', message);
    }
    if (Entries.findIndex((other) => other.Id === Id) < index) {
      throw new SqsError('BatchEntryIdsNotDistinct', `Id ${Id} repeated.`);
    }
  }
  return Entries;
}

/** Checks each entry, and acts on those that pass, all together. */
export async function checkThenAct<Entry, Checked, Done>(
  entries: readonly Entry[],
  check: (entry: Entry) => Checked,
  act: (passed: Checked[]) => Promise<Outcomes<Done>>,
): Promise<Outcomes<Done>> {
  const checked = entries.map((entry) => {
    try {
      return check(entry);
    } catch (error) {
      if (error instanceof SqsError) return error;
      throw error;
    }
  });
  const passed = checked.filter((item): item is Checked => !(item instanceof SqsError));
  const outcomes = passed.length > 0 ? await act(passed) : [];
  return checked.map((item) => (item instanceof SqsError ? item : (outcomes.shift() as Done | SqsError)));
}

/** The answer of a call with one message. */
export function onlyOutcome<Done>([outcome]: Outcomes<Done>): Done {
  if (outcome instanceof SqsError) throw outcome;
  return outcome as Done;
}

export function batchOutput(entries: readonly { Id: string }[], outcomes: Outcomes<object>): BatchOutput {
  const output: BatchOutput = { Successful: [], Failed: [] };
  for (const [index, { Id }] of entries.entries()) {
    const outcome = outcomes[index];
    if (outcome instanceof SqsError)
      output.Failed.push({ Id, SenderFault: true, Code: outcome.code, Message: outcome.message });
    else output.Successful.push({ Id, ...outcome });
  }
  return output;
}
