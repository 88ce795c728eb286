import { LIMITS, type Schema } from '../../contract/index.ts';
import { BadField, within } from './bad-field.ts';
import { readAnyJson, readErrorReport, readMetadata } from './free-form.ts';
import { assertEnforced, numberCheck, stringCheck } from './scalars.ts';
import { CLOSE_ARRAY, CLOSE_OBJECT, OPEN_ARRAY, OPEN_OBJECT, QUOTE, Scanner, wrongType } from './scanner.ts';
import type { Slices } from './slices.ts';
import { unknownName } from './suggest.ts';

type Reader = (scanner: Scanner) => unknown;

interface Rules {
  readonly payloadBytes: number;
  /** With this, a bad object in a list becomes the Problem that it would be as a body of this schema. */
  readonly itemAlone?: Schema;
}

/**
 * Makes the function that parses and checks a body in one pass, led by its schema. It stops at the first
 * fault, leaves out optional fields that are null or `[]`, and keeps any-JSON fields as `RawJson`.
 *
 * `JSON.parse` with Ajv or TypeBox would change payloads (long integers, `1.0`, the order of keys) and the
 * error texts. It takes from 0.7 to 2 times as long, depending on the body: see bench/http-layer.md.
 */
export function bodyParser(schema: Schema, rules: Rules): (text: string, slices?: Slices) => unknown {
  const read = reader(schema, rules);
  return (text, slices) => {
    const scanner = new Scanner(text, slices);
    try {
      const body = read(scanner.atEnd ? new Scanner('{}') : scanner);
      if (!scanner.atEnd) throw scanner.syntaxError('the end, after one object,');
      return body;
    } catch (error) {
      throw error instanceof BadField ? error.toProblem() : error;
    }
  };
}

function reader(schema: Schema, rules: Rules): Reader {
  assertEnforced(schema);
  if (schema['x-never-refused']) return readErrorReport;
  if (schema['x-any-json']) {
    const maxBytes = schema['x-any-json'] === 'payloadBytes' ? rules.payloadBytes : LIMITS.progressBytes;
    return (scanner) => readAnyJson(scanner, maxBytes);
  }
  switch (schema.type) {
    case 'object':
      return schema.properties ? objectReader(schema, rules) : readMetadata;
    case 'array':
      return arrayReader(schema, rules);
    case 'string': {
      const check = stringCheck(schema);
      return (scanner) => (scanner.peek() === QUOTE ? check(scanner.string()) : refuse(scanner, 'a string'));
    }
    case 'integer':
    case 'number': {
      const check = numberCheck(schema);
      return (scanner) => check(scanner.number() ?? refuse(scanner, 'a number'));
    }
    case 'boolean':
      return (scanner) =>
        scanner.word('true') || (!scanner.word('false') && refuse(scanner, 'true or false'));
    default:
      throw new Error('A request schema needs a type, or to be made with anyJson().');
  }
}

function refuse(scanner: Scanner, wanted: string): never {
  throw wrongType(scanner, wanted);
}

function objectReader({ properties = {}, required = [] }: Schema, rules: Rules, listed?: string[]): Reader {
  const fields = new Map(
    Object.entries(properties).map(([name, schema]) => {
      // Not for a list that may not be empty: a key's `queues: []` must not come to mean all.
      const blankMeansAbsent = !required.includes(name) && !schema['x-any-json'] && !schema.minItems;
      return [name, { name, blankMeansAbsent, read: reader(schema, rules) }];
    }),
  );
  return (scanner) => {
    if (scanner.peek() !== OPEN_OBJECT) refuse(scanner, 'an object');
    const object: Record<string, unknown> = {};
    for (let more = scanner.enter(CLOSE_OBJECT); more; more = scanner.next(CLOSE_OBJECT)) {
      const key = scanner.key();
      const field = fields.get(key);
      if (!field) throw unknownName('field', key, properties, listed);
      try {
        // Of a repeated field the last counts, as it does for JSON.parse.
        if (field.blankMeansAbsent && (scanner.word('null') || scanner.emptyArray()))
          delete object[field.name];
        else object[field.name] = field.read(scanner);
      } catch (error) {
        throw within(key, error);
      }
    }
    for (const name of required) {
      if (object[name] === undefined) throw new BadField('is required.').within(name);
    }
    return object;
  };
}

function independentReader(item: Schema, rules: Rules, { properties = {} }: Schema): Reader {
  const read = objectReader(item, rules, Object.keys(properties));
  return (scanner) => {
    const start = scanner.at;
    try {
      return read(scanner);
    } catch (error) {
      if (!(error instanceof BadField)) throw error;
      scanner.passOver(start);
      return error.toProblem();
    }
  };
}

function arrayReader({ items = {}, minItems = 0, maxItems = Infinity }: Schema, rules: Rules): Reader {
  const alone = items.properties && rules.itemAlone;
  const read = alone ? independentReader(items, rules, alone) : reader(items, rules);
  // Jobs and steps can go in several calls. One job's tags, or one wait's signals, cannot.
  const cure = items.properties ? ' Split the request.' : '';
  return (scanner) => {
    if (scanner.peek() !== OPEN_ARRAY) refuse(scanner, 'a list');
    const start = scanner.at;
    const begun = scanner.resumeList();
    const array = begun ?? [];
    for (
      let more = begun !== undefined || scanner.enter(CLOSE_ARRAY);
      more;
      more = scanner.next(CLOSE_ARRAY)
    ) {
      // Lists of anything but objects are short.
      if (items.properties) scanner.beforeItem(start, array);
      if (array.length === maxItems) {
        scanner.span();
        throw new BadField(`must have at most ${maxItems} items.${cure}`);
      }
      try {
        array.push(read(scanner));
      } catch (error) {
        throw within(array.length, error);
      }
    }
    if (array.length < minItems) throw new BadField('must not be empty.');
    return array;
  };
}
