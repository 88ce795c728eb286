import type { Fields } from './input.ts';
import type { Shape, Structure } from './shapes.ts';

const NAMESPACE = 'http://queue.amazonaws.com/doc/2012-11-05/';

/** What XML cannot hold in any form. No message has any, but a tag or an error may. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it is to find
const IMPOSSIBLE = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;
const SPECIAL = /[&<>"\r]/;

/** A parser would make a line feed of a bare carriage return. */
const ENTITIES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  '\r': '&#xD;',
};
const ENTITY_OF_BYTE = Array.from({ length: 256 }, (_, byte) => ENTITIES[String.fromCharCode(byte)] ?? '');

export const element = (name: string, xml: string): string => `<${name}>${xml}</${name}>`;

export const textElement = (name: string, text: string): string =>
  element(name, escaped(text.replace(IMPOSSIBLE, '\ufffd')));

/** As bytes, since `replace` takes a second over ten large messages of markup. */
function escaped(text: string): string {
  if (!SPECIAL.test(text)) return text;
  const from = Buffer.from(text);
  const to = Buffer.allocUnsafe(from.length * '&quot;'.length);
  let size = 0;
  for (let at = 0; at < from.length; at++) {
    const byte = from[at] as number;
    const entity = ENTITY_OF_BYTE[byte] as string;
    if (entity.length === 0) to[size++] = byte;
    for (let part = 0; part < entity.length; part++) to[size++] = entity.charCodeAt(part);
  }
  return to.toString('utf8', 0, size);
}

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
