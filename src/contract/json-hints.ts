/** The usual causes, by the text from the fault onwards. */
const HINTS: readonly [RegExp, string][] = [
  [/^(NaN|-?Infinity)/, 'JSON has no NaN or Infinity: send null or a string.'],
  [/^(\/[/*]|#)/, 'JSON has no comments.'],
  [/^['“‘]/, 'Text goes in straight double quotes, which a shell may need escaped.'],
  [/^(True|False|None)\b/, 'JSON writes true, false and null.'],
  [/^```/, 'Leave out the Markdown fence.'],
];

/** Why JSON text that breaks at `at` may have been written that way. */
export function hintAt(text: string, at: number): string | undefined {
  const rest = text.slice(at, at + 10);
  if (/^[\]}]/.test(rest) && text.slice(0, at).trimEnd().endsWith(',')) {
    return 'JSON has no comma after the last item.';
  }
  return HINTS.find(([pattern]) => pattern.test(rest))?.[1];
}
