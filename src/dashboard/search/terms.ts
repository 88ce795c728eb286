import { jobIdOfMessage } from '../../contract/message-id.ts';

/** Without the white space and the invisible marks that come along when text is copied from a chat or a mail. */
export const tidy = (typed: string): string =>
  typed.replace(/^[\s\u200b\p{Bidi_Control}]+|[\s\u200b\p{Bidi_Control}]+$/gu, '');

/** No tag, key or group is longer, and the service searches for no longer text. */
export const LONGEST_TERM = 255;

/** `ü` may be one character or two, and the service matches exactly what was stored. */
export const spellingsOf = (term: string): string[] =>
  [...new Set([term, term.normalize('NFC'), term.normalize('NFD')])].filter(
    (one) => [...one].length <= LONGEST_TERM,
  );

/** The id in `789`, `#789` or `job 789`, in an SQS message id, or in a job's address on the dashboard or in the API. */
export function jobIdIn(term: string): string | undefined {
  return (
    jobIdOfMessage(term) ??
    (/^(?:job\s*)?#?\s*(\d+)$/i.exec(term) ?? /\/jobs\/(\d+)(?:[/?#]|$)/.exec(term))?.[1]
  );
}

export const queueInAddress = (term: string): string | undefined => /\/queues\/([^/?#]+)/.exec(term)?.[1];

/** From the best to the worst. */
const FITS = ['Exact name', 'Name in another case', 'Start of the name', 'Part of the name'] as const;

export interface NameMatch<Item> {
  item: Item;
  how: string;
  /** The term is all of the name. */
  whole: boolean;
}

/** The items whose names hold the term, the closest first. */
export function matchNames<Item extends { name: string }>(items: Item[], term: string): NameMatch<Item>[] {
  const wanted = term.toLowerCase();
  const matches = items.flatMap((item) => {
    const name = item.name.toLowerCase();
    const fit = [item.name === term, name === wanted, name.startsWith(wanted), name.includes(wanted)].indexOf(
      true,
    );
    const how = FITS[fit];
    return how ? [{ item, how, whole: name === wanted, fit }] : [];
  });
  return matches.sort((a, b) => a.fit - b.fit);
}
