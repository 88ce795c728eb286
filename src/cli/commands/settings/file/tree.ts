import { isAlias, isMap, isScalar, LineCounter, type ParsedNode, parseDocument, type YAMLMap } from 'yaml';
import { LIMITS } from '../../../../contract/index.ts';
import { printable } from '../../../../http/input/bad-field.ts';
import { Fault, type Node, type Place } from './faults.ts';
import { LOOKS_PASTED } from './pasted.ts';

/** A few aliases of aliases can stand for more values than memory holds. */
const MOST_VALUES = 2_000_000;

const ADVICE: Record<string, string> = {
  BLOCK_AS_IMPLICIT_KEY: 'Either the next line is indented too far, or this value has ": " and needs quotes.',
  MULTILINE_IMPLICIT_KEY: 'A name needs a colon and a space after it.',
  MULTIPLE_DOCS: 'A second YAML document starts here. Put all the settings in one.',
  NON_STRING_KEY: 'A name must be plain text. A placeholder such as {{ name }} must be filled in, or quoted.',
};

/** Every name is text as it is written, so `007` and `no` stay what they are. */
export function parseTree(text: string): Node {
  const lineCounter = new LineCounter();
  const options = {
    schema: 'core',
    stringKeys: true,
    uniqueKeys: false,
    prettyErrors: false,
    resolveKnownTags: false,
  };
  const document = parseDocument(text, { ...options, lineCounter });
  const placeOf = (node: ParsedNode): Place => lineCounter.linePos(node.range[0]);

  // What follows a fault of syntax is seldom read as it was meant, so only the first is told.
  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const isAliasLike = /alias/i.test(error.message) ? ' Put a value that starts with * in quotes.' : '';
    throw new Fault(
      lineCounter.linePos(error.pos[0]),
      ADVICE[error.code] ?? `${error.message}.${isAliasLike}`,
    );
  }

  const anchors = new Map<string, { node: Node; values: number }>();
  let values = 0;

  function read(node: ParsedNode | null, place: Place, depth: number): Node {
    if (node === null) return { place, value: null };
    if (depth > 2 * LIMITS.nesting) throw new Fault(place, 'This is nested too deeply.');
    if (isAlias(node)) {
      const anchored = anchors.get(node.source);
      if (!anchored) {
        const advice = 'Put a value that starts with * in quotes.';
        throw new Fault(placeOf(node), `*${node.source} names no anchor that ends before it. ${advice}`);
      }
      values += anchored.values;
      if (values > MOST_VALUES) throw new Fault(place, 'The aliases stand for too many values.');
      return { ...anchored.node, place };
    }
    if (isScalar(node) && node.type === 'PLAIN' && LOOKS_PASTED.test(node.source))
      throw new Fault(placeOf(node), 'This text needs quotes if it is meant just as it stands.');
    const before = values++;
    let made: Node;
    if (isScalar(node)) made = { place, value: node.value, source: node.source };
    else if (isMap(node)) made = { place, members: membersOf(node, depth + 1) };
    else made = { place, items: node.items.map((item) => read(item, placeOf(item), depth + 1)) };
    if (node.anchor) anchors.set(node.anchor, { node: made, values: values - before });
    return made;
  }

  function membersOf(map: YAMLMap.Parsed, depth: number): Map<string, Node> {
    const members = new Map<string, Node>();
    const own = new Map<string, Place>();
    for (const { key, value } of map.items) {
      const place = placeOf(key);
      const name = String(read(key, place, depth).value);
      // YAML reads `{id:5}` and `{text: Hello, world}` as having a name whose value is null.
      if (value === null) {
        const advice = 'Put a space after each colon, and text that has a comma in quotes.';
        // In `{url:https://…}` the name takes in the URL, which may hold a token.
        throw new Fault(place, `${printable(name.replace(/:\/\/.*/s, '://…'))} has no value. ${advice}`);
      }
      const member = read(value, place, depth);
      if (name === '<<' && isScalar(key) && key.type === 'PLAIN') {
        for (const [other, merged] of mergedBy(member)) if (!members.has(other)) members.set(other, merged);
        continue;
      }
      const first = own.get(name);
      if (first) throw new Fault(place, `${printable(name)} is given twice, here and on line ${first.line}.`);
      own.set(name, place);
      members.set(name, member);
    }
    return members;
  }

  const { contents } = document;
  return read(contents, contents ? placeOf(contents) : { line: 1, col: 1 }, 0);
}

function mergedBy(merge: Node): [string, Node][] {
  return (merge.items ?? [merge]).flatMap(({ members }) => {
    if (!members) throw new Fault(merge.place, '<< merges a mapping or a list of them, as in <<: *common.');
    return [...members];
  });
}
