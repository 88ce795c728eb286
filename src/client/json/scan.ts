// Both take valid JSON, and return the index just past what starts at `start`.

export function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === '\\' ? 2 : 1;
  return at + 1;
}

/** For the value of an object's member. Includes white space that follows it. */
export function endOfValue(text: string, start: number): number {
  let depth = 0;
  let at = start;
  while (at < text.length) {
    const char = text[at];
    if (depth === 0 && (char === ',' || char === '}')) break;
    if (char === '{' || char === '[') depth++;
    else if (char === '}' || char === ']') depth--;
    at = char === '"' ? endOfString(text, at) : at + 1;
  }
  return at;
}
