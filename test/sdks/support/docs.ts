import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { inRepository } from './tools.ts';

/** The fenced blocks under a heading of a Markdown file, up to the next heading of its level, as `{ language, text }`. */
export function codeBlocks(path, heading) {
  const blocks = [];
  let level = 0;
  const page = readFileSync(resolve(inRepository(''), path), 'utf8');
  for (const [, language, text, marks, title] of page.matchAll(/^```(\w*)\n(.*?)^```$|^(#+) ([^\n]*)/gms)) {
    if (marks && marks.length <= level) break;
    if (title === heading.replace(/^#+ /, '')) level = marks.length;
    if (level && !marks) blocks.push({ language, text });
  }
  if (blocks.length === 0) throw new Error(`${path} has no code under "${heading}".`);
  return blocks;
}
