// The file of `leasehold export` and `leasehold apply`. Its entries are the API's bodies, so it gains what they gain.
import { flag, label, name } from './fields.ts';
import { GroupPatch } from './group.ts';
import { NewPush } from './push.ts';
import { QueuePatch } from './queue.ts';
import { NewSchedule } from './schedule.ts';
import type { Schema } from './schema.ts';
import { NewSharedLimit } from './shared-limit.ts';

/** Where a service offers the file's JSON Schema. */
export const SETTINGS_SCHEMA_PATH = '/settings.schema.json';

/** Entries by their names. */
type Section = Schema & { readonly propertyNames: Schema; readonly additionalProperties: Schema };

function section(description: string, names: Schema, entry: Schema): Section {
  return { type: 'object', description, propertyNames: names, additionalProperties: entry };
}

const paused = flag('True pauses it. `leasehold apply` never resumes anything.');
const { reset: _groupReset, blockedUntil: _blockedUntil, ...overrides } = GroupPatch.properties;
const { reset: _queueReset, ...settings } = QueuePatch.properties;
const push = {
  ...NewPush,
  required: [],
  description: 'Where the service delivers its jobs. Without `url`, the queue keeps the one that it has.',
};

export const GROUPS = section('Overrides, by the name of the group.', label("The group's name."), {
  type: 'object',
  properties: { ...overrides, paused },
} as Schema);

export const SECTIONS = {
  limits: section('Limits that queues share, by name.', name("The limit's name."), NewSharedLimit as Schema),
  queues: section('Queues by name. A setting that is left out has its default.', name("The queue's name."), {
    type: 'object',
    properties: { ...settings, push, paused, groups: GROUPS },
  } as Schema),
  schedules: section('Jobs that recur, by name.', name("The schedule's name."), {
    ...NewSchedule,
    properties: { ...NewSchedule.properties, paused },
  } as Schema),
};

/** In draft 7, which editors know best. */
export function settingsFileSchema(): object {
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Leasehold settings',
    ...published(
      { type: 'object', description: 'A file for `leasehold apply`.', properties: SECTIONS },
      true,
    ),
  };
}

/** As in a request, a value that is not required may be null. */
function published(schema: Schema & Partial<Section>, isRequired: boolean): object {
  const {
    type,
    format,
    properties,
    required = [],
    items,
    propertyNames,
    additionalProperties: entry,
  } = schema;
  const kept = Object.entries(schema).filter(([keyword]) => !/^(x-.*|title|format)$/.test(keyword));
  const fields = Object.entries(properties ?? {}).map(([field, inner]) => [
    field,
    published(inner, required.includes(field)),
  ]);
  return {
    ...Object.fromEntries(kept),
    ...(type && !isRequired && !schema.enum && { type: [type, 'null'] }),
    ...(format === 'date-time' && { format }),
    ...(properties && { properties: Object.fromEntries(fields), additionalProperties: false }),
    ...(items && { items: published(items, true) }),
    ...(propertyNames && {
      propertyNames: published(propertyNames, true),
      additionalProperties: published(entry as Schema, false),
    }),
  };
}
