import { Problem } from '../../contract/index.ts';
import { hintAt } from '../../contract/json-hints.ts';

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
