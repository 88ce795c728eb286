import type { Schema } from '../../contract/index.ts';
import * as contract from '../../contract/index.ts';

export type Published = Record<string, unknown>;

const NAMED: ReadonlyMap<string, Schema> = new Map(
  Object.entries(contract as unknown as Record<string, Schema>).filter(
    ([name, schema]) => schema?.title === name,
  ),
);

/** Without these, Go's generator rounds the large numbers of a payload. */
const GO_RAW_JSON = { 'x-go-type': 'json.RawMessage', 'x-go-type-skip-optional-pointer': true };

/** ogen would give the schema `ApiKey` and the security scheme `apiKey` one name. Released clients use both. */
const OGEN_NAMES: Readonly<Record<string, string>> = { ApiKey: 'APIKeyDetails' };

/**
 * Turns the contract's schemas into those of the document, and collects the named ones. What an answer can
 * hold is left open, to new fields and to new values of its enums, so that old clients go on working.
 */
export class Components {
  readonly #schemas = new Map<string, Published>();
  readonly #inAnswers = new Set<string>();

  get schemas(): Record<string, Published> {
    return Object.fromEntries([...this.#schemas].sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  publish(schema: Schema, inAnswer: boolean): Published {
    const { title, description, 'x-nullable': nullable } = schema;
    if (title === undefined) return this.#inline(schema, inAnswer);

    const definition = NAMED.get(title);
    if (!definition) throw new Error(`The contract's index does not export a schema named ${title}.`);
    if (!this.#schemas.has(title) || (inAnswer && !this.#inAnswers.has(title))) {
      if (inAnswer) this.#inAnswers.add(title);
      this.#schemas.set(title, this.#inline(definition, inAnswer));
    }
    const reference = { $ref: `#/components/schemas/${title}` };
    return {
      ...(nullable ? { anyOf: [reference, { type: 'null' }] } : reference),
      ...((nullable || description !== definition.description) && { description }),
    };
  }

  #inline(schema: Schema, inAnswer: boolean): Published {
    const { title = '', properties, items, enum: choices, exclusiveMinimum } = schema;
    const isPrivate = (keyword: string): boolean => keyword === 'title' || keyword.startsWith('x-');
    const published: Published = Object.fromEntries(
      Object.entries(schema).filter(([key]) => !isPrivate(key)),
    );

    if (schema['x-nullable']) published.type = [schema.type, 'null'];
    if (schema['x-any-json']) Object.assign(published, GO_RAW_JSON);
    if (OGEN_NAMES[title]) published['x-ogen-name'] = OGEN_NAMES[title];
    // The same rule in other words: ogen reads `exclusiveMinimum` only as the flag that it was in OpenAPI 3.0.
    if (exclusiveMinimum !== undefined) {
      delete published.exclusiveMinimum;
      Object.assign(published, { minimum: exclusiveMinimum, not: { const: exclusiveMinimum } });
    }
    if (items) published.items = this.publish(items, inAnswer);
    if (properties) {
      const fields = Object.entries(properties).map(([name, field]) => [name, this.publish(field, inAnswer)]);
      published.properties = Object.fromEntries(fields);
      if (!inAnswer && !schema['x-never-refused']) published.additionalProperties = false;
    }
    if (choices && inAnswer && title !== 'JobState') {
      delete published.enum;
      published['x-extensible-enum'] = choices;
    }
    return published;
  }
}
