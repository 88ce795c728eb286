import type { Fields } from './input.ts';
import type { Shape, Structure } from './shapes.ts';

const NAMESPACE = 'http://queue.amazonaws.com/doc/2012-11-05/';

/** A parser would make a line feed of a bare carriage return. */
const ESCAPES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  '\r': '&#xD;',
};

/** Those, and the characters that XML cannot hold in any form. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it is to find
const SPECIAL = /[&<>"\0-\x08\x0b-\x1f\ufffe\uffff\p{Surrogate}]/gu;

export const element = (name: string, xml: string): string => `<${name}>${xml}</${name}>`;

export const textElement = (name: string, text: string): string =>
  element(
    name,
    text.replace(SPECIAL, (character) => ESCAPES[character] ?? '\ufffd'),
  );

export const xmlDocument = (root: string, xml: string): string =>
  `<?xml version="1.0" encoding="UTF-8"?><${root} xmlns="${NAMESPACE}">${xml}</${root}>`;

export function membersXml({ members }: Structure, fields: Fields): string {
  let xml = '';
  for (const { name, shape } of members) xml += write(shape, name, fields[name]);
  return xml;
}

function write(shape: Shape, name: string, value: unknown): string {
  if (value === undefined || value === null) return '';
  if (typeof shape === 'string') return textElement(name, String(value));
  if ('members' in shape) return element(name, membersXml(shape, value as Fields));
  if ('item' in shape)
    return (value as unknown[]).map((item) => write(shape.item, shape.queryName, item)).join('');
  return Object.entries(value)
    .filter(([, entry]) => entry !== undefined)
    .map(([key, entry]) =>
      element(shape.queryName, textElement(shape.keyName, key) + write(shape.value, 'Value', entry)),
    )
    .join('');
}
