import { missingParameter } from '../errors.ts';
import type { Form } from './form.ts';
import { badParameter, type Fields, LONGEST_NAME, MOST_VALUES, nameTooLong, shortened } from './input.ts';
import type { Dictionary, Shape, Structure } from './shapes.ts';

/** No parameter has more parts between its dots. */
const DEEPEST = 12;

/** The parameters whose names begin with `name`, by their next part. */
interface Branch {
  readonly name: string;
  value?: string;
  readonly parts: Map<string, Branch>;
}

/** Makes of the Query protocol's parameters what the JSON protocol would have sent, but with numbers as text. */
export function readQuery(shape: Structure, form: Form): Fields {
  const root: Branch = { name: '', parts: new Map() };
  for (const [name, value] of form) {
    if (name.length > LONGEST_NAME) throw nameTooLong();
    const leaf = name.split('.', DEEPEST).reduce(branchOf, root);
    if (leaf.value !== undefined && leaf.value !== value) throw badParameter(name, 'is given twice');
    leaf.value = value;
  }
  return readStructure(shape, root);
}

function branchOf({ name, parts }: Branch, part: string): Branch {
  const branch = parts.get(part) ?? { name: name === '' ? part : `${name}.${part}`, parts: new Map() };
  parts.set(part, branch);
  return branch;
}

function read(shape: Shape, branch: Branch): unknown {
  if (typeof shape === 'string') {
    if (branch.value === undefined) throw badParameter(branch.name, 'must have one value, and no parts');
    return branch.value;
  }
  if ('members' in shape) return readStructure(shape, branch);
  return 'item' in shape ? itemsOf(branch).map((item) => read(shape.item, item)) : readEntries(shape, branch);
}

function readStructure({ members }: Structure, { parts }: Branch): Fields {
  const fields: Fields = {};
  for (const { name, shape, required } of members) {
    const isRepeated = typeof shape !== 'string' && 'queryName' in shape;
    // Some clients use the member's own name, and AWS's do for a list that is empty.
    const branch = (isRepeated ? parts.get(shape.queryName) : undefined) ?? parts.get(name);
    if (branch) fields[name] = read(shape, branch);
    else if (required && isRepeated && 'item' in shape) fields[name] = [];
  }
  return fields;
}

function readEntries({ keyName, value: shape }: Dictionary, branch: Branch): Fields {
  const entries = new Map<string, unknown>();
  for (const { name, parts } of itemsOf(branch)) {
    const key = (parts.get(keyName) ?? parts.get('key'))?.value;
    const value = parts.get('Value') ?? parts.get('value');
    if (key === undefined) throw missingParameter(`${name}.${keyName}`);
    if (value === undefined) throw missingParameter(`${name}.Value`);
    if (key.length > LONGEST_NAME) throw nameTooLong();
    if (entries.has(key)) throw badParameter(branch.name, `has ${shortened(key)} twice`);
    entries.set(key, read(shape, value));
  }
  return Object.fromEntries(entries);
}

/** In the order of their numbers, which may have gaps. One item may go without: `Attribute.Name`, `AttributeName`. */
function itemsOf(branch: Branch): Branch[] {
  const { name, value, parts } = branch.parts.get('member') ?? branch.parts.get('entry') ?? branch;
  const numbered: [number, Branch][] = [];
  const bare: Branch = { name, value, parts: new Map() };
  for (const [part, item] of parts) {
    if (/^[A-Za-z]/.test(part)) bare.parts.set(part, item);
    else if (/^\d+$/.test(part) && Number(part) <= MOST_VALUES) numbered.push([Number(part), item]);
    else throw badParameter(item.name, `must be numbered from 1 to ${MOST_VALUES}`);
  }
  const items = numbered.sort(([a], [b]) => a - b).map(([, item]) => item);
  return value || bare.parts.size > 0 ? [bare, ...items] : items;
}
