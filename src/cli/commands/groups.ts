import type { Command } from 'commander';
import type { Group, GroupListQuery, GroupPatch } from '../../client/index.ts';
import { LIMITS } from '../../contract/limits.ts';
import { action, type Context, type Host, withExamples } from './action.ts';
import type { Columns } from './terminal/table.ts';
import { compactJson, moment, rate, tally } from './terminal/words.ts';
import { json, rateLimit, settingNames, timeOrDuration, whole } from './values.ts';

const COLUMNS: Columns<Group> = {
  GROUP: (group) => group.name,
  READY: (group) => group.counts.ready,
  RUNNING: (group) => group.counts.running,
  SCHEDULED: (group) => group.counts.scheduled,
  FAILED: (group) => group.counts.failed,
  'IN A ROW': (group) => group.failures,
  WEIGHT: (group) => group.weight,
  NOTES: notes,
};

export function addGroups(groups: Command, host: Host): void {
  withExamples(
    groups.description("watch, block and reset a queue's groups (tenants)"),
    'leasehold groups webhooks --blocked',
    'leasehold groups reset webhooks acme',
    'leasehold groups set webhooks acme --blocked-until 2h',
  );

  const list = groups
    .command('list <queue>', { isDefault: true })
    .description("list a queue's groups")
    .option('--blocked', 'only those that are paused, suspended, held or backing off');
  action<GroupListQuery>(host, list, ({ client, terminal, flags }, queue) => {
    const found = client.groups.list(queue, { ...flags, limit: LIMITS.pageSize });
    return terminal.list(found, COLUMNS, `No ${flags.blocked ? 'blocked ' : ''}groups in ${queue}.`);
  });

  type Change = (context: Context<GroupPatch>, queue: string, name: string) => Promise<Group>;
  function add(
    verb: string,
    description: string,
    change: Change,
    addFlags = (command: Command) => command,
  ): void {
    const command = addFlags(groups.command(`${verb} <queue> <group>`).description(description));
    action<GroupPatch, [string, string]>(host, command, async (context, queue, name) => {
      show(context, await change(context, queue, name));
    });
  }

  add('get', 'show a group', ({ client }, queue, name) => client.groups.get(queue, name));
  add(
    'set',
    "override the queue's settings for one group",
    ({ client, flags }, queue, name) => client.groups.patch(queue, name, flags),
    addOverrides,
  );
  add('pause', 'stop handing out its jobs', ({ client }, queue, name) =>
    client.groups.patch(queue, name, { paused: true }),
  );
  add('resume', 'undo a pause', ({ client }, queue, name) =>
    client.groups.patch(queue, name, { paused: false }),
  );
  add('reset', 'end its backoff or suspension, and forget its failures', ({ client }, queue, name) =>
    client.groups.reset(queue, name),
  );
}

function addOverrides(command: Command): Command {
  return command
    .option('--weight <number>', 'jobs that it gets in each turn', whole)
    .option('--concurrency <number>', 'the most of its jobs that run at once', whole)
    .option('--rate-limit <rate>', 'the most starts in a time, such as 10/s', rateLimit)
    .option('--backoff <json>', 'its own backoff: {"strategy":"linear","baseSeconds":30}', json)
    .option('--blocked-until <time>', 'a time, or how long from now', timeOrDuration(1))
    .option('--reset <settings>', 'overrides to remove, such as weight,rate-limit', settingNames);
}

function notes(group: Group): string {
  return [
    group.paused && 'paused',
    group.suspended && 'suspended',
    group.blockedUntil && `blocked until ${moment(group.blockedUntil)}`,
    group.probing && 'probing',
    group.countsCapped && 'counts are lower bounds',
  ]
    .filter(Boolean)
    .join(', ');
}

function show({ terminal }: Context<unknown>, group: Group): void {
  terminal.facts(group, {
    Group: group.name,
    Queue: group.queue,
    Notes: notes(group),
    Jobs: tally(group.counts) || 'none',
    'Failures in a row': group.failures,
    Version: group.version,
    Weight: group.weight,
    Concurrency: group.concurrency,
    'Rate limit': rate(group.rateLimit),
    Backoff: compactJson(group.backoff),
  });
}
