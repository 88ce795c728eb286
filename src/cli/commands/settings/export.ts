import { Document, Scalar, type ScalarTag, visit } from 'yaml';
import { JsonText } from '../../../client/index.ts';
import { SETTINGS_SCHEMA_PATH } from '../../../contract/settings-file.ts';
import type { Context } from '../action.ts';
import { safeText } from '../terminal/safe-text.ts';
import { type Current, readCurrent } from './current.ts';
import { exactValue } from './exact-json.ts';
import { type Fields, settingsOf } from './fields.ts';
import { LAST_LINE, PROMISE } from './file/marks.ts';
import { LOOKS_PASTED } from './file/pasted.ts';

/** Writes a payload's number with the digits that it has. */
const EXACT_NUMBER: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: (value) => value instanceof JsonText,
  resolve: (text) => new JsonText(text),
  stringify: ({ value }) => (value as JsonText).text,
};

const HAS_URLS = 'The file has push URLs, which may hold tokens.';
const LACKS_URLS = 'The file has no push URLs, since only an admin key may see them.';

export async function exportSettings({ client, terminal }: Context<unknown>): Promise<void> {
  const current = await readCurrent(client);
  const settings = fileOf(current);
  const push = [...current.queues.values()].find((queue) => queue.push)?.push;
  if (push)
    terminal.remark(
      `${push.url ? HAS_URLS : LACKS_URLS} Where one is left out, apply keeps the queue's own.`,
    );
  const editorLine = `# yaml-language-server: $schema=${client.url}${SETTINGS_SCHEMA_PATH}`;
  if (terminal.wantsJson) terminal.result(settings);
  else terminal.document([editorLine, PROMISE, ...yamlOf(settings).split('\n'), LAST_LINE]);
}

/** A key that is restricted to some queues may not change shared limits, so its file has none. */
function fileOf({ key, limits, queues, schedules }: Current): Fields {
  const section = <Item>(items: Map<string, Item>, entryOf: (item: Item) => Fields): Fields =>
    Object.fromEntries([...items].map(([name, item]) => [name, entryOf(item)]));
  return {
    ...(key.queues === null && { limits: section(limits, (limit) => settingsOf('limit', limit)) }),
    queues: section(queues, (queue) => {
      const groups = [...queue.groups]
        .map(([name, group]) => [name, settingsOf('group', group)] as const)
        .filter(([, overrides]) => Object.keys(overrides).length > 0);
      return {
        ...settingsOf('queue', queue),
        ...(groups.length > 0 && { groups: Object.fromEntries(groups) }),
      };
    }),
    schedules: section(schedules, (schedule) => settingsOf('schedule', schedule)),
  };
}

export function yamlOf(settings: Fields): string {
  const document = new Document(withExactPayloads(settings), {
    customTags: [EXACT_NUMBER],
    aliasDuplicateObjects: false,
    // Quotes `no` and `1:30`, which tools that know only the older YAML would take for false and 90.
    compat: 'yaml-1.1',
  });
  visit(document, {
    Scalar(_, node) {
      // Only within double quotes is an escape read as one, and `<<` would merge.
      const { value } = node;
      if (typeof value !== 'string') return;
      if (safeText(value) !== value || /^<<$|\ufeff/.test(value) || LOOKS_PASTED.test(value))
        node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true, blockQuote: false }).slice(0, -1);
}

function withExactPayloads(value: unknown): unknown {
  if (value instanceof JsonText) return exactValue(value);
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return new Map(Object.entries(value).map(([name, member]) => [name, withExactPayloads(member)]));
}
