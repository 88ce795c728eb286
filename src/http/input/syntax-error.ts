import { Problem } from '../../contract/index.ts';

/** The usual causes, by the text from the fault onwards. */
const HINTS: readonly [RegExp, string][] = [
  [/^(NaN|-?Infinity)/, 'JSON has no NaN or Infinity: send null or a string.'],
  [/^(\/[/*]|#)/, 'JSON has no comments.'],
  [/^['“‘]/, 'Text goes in straight double quotes, which a shell may need escaped.'],
  [/^```/, 'Leave out the Markdown fence.'],
];

function hintAt(text: string, at: number): string | undefined {
  const rest = text.slice(at, at + 10);
  if (/^[\]}]/.test(rest) && text.slice(0, at).trimEnd().endsWith(',')) {
    return 'JSON has no comma after the last item.';
  }
  return HINTS.find(([pattern]) => pattern.test(rest))?.[1];
}

/** Says where and why, and quotes nothing: the text may be a payload. */
export function syntaxError(text: string, at: number, expected: string): Problem {
  let line = 1;
  let lineStart = 0;
  for (let index = 0; index < at; index++) {
    if (text.charCodeAt(index) !== 0x0a) continue;
    line++;
    lineStart = index + 1;
  }
  const place = `line ${line}, column ${at - lineStart + 1}${at >= text.length ? ', where it ends' : ''}`;
  const sentences = [`The body is not valid JSON: expected ${expected} at ${place}.`, hintAt(text, at)];
  return new Problem('invalid_request', sentences.join(' ').trimEnd());
}
