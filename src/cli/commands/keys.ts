import { type Command, Option } from 'commander';
import type { ApiKey, NewApiKey, SqsCredentials } from '../../client/index.ts';
import { action, type Host, withExamples } from './action.ts';
import type { Columns } from './terminal/table.ts';
import { moment } from './terminal/words.ts';
import { several, timeIn } from './values.ts';

type CreateFlags = Omit<NewApiKey, 'name'> & { expiresIn?: string };

const queuesOf = ({ queues }: Pick<ApiKey, 'queues'>): string => queues?.join(',') ?? 'all';

const COLUMNS: Columns<ApiKey> = {
  ID: (key) => key.id,
  NAME: (key) => key.name,
  SCOPES: (key) => key.scopes.join(','),
  QUEUES: queuesOf,
  CREATED: (key) => moment(key.createdAt),
  EXPIRES: (key) => moment(key.expiresAt),
  'SQS ACCESS KEY': (key) => key.sqsAccessKeyId,
};

/** As lines of an environment file. Any region will do, but AWS's tools want one, under either of two names. */
function variablesOf(url: string, key: string, sqs: SqsCredentials): string[] {
  return [
    `AWS_ENDPOINT_URL_SQS=${url}`,
    `AWS_ACCESS_KEY_ID=${sqs.accessKeyId}`,
    `AWS_SECRET_ACCESS_KEY=${sqs.secretAccessKey}`,
    'AWS_REGION=us-east-1',
    'AWS_DEFAULT_REGION=us-east-1',
    `LEASEHOLD_KEY=${key}`,
  ];
}

export function addKeys(keys: Command, host: Host): void {
  withExamples(
    keys.description('make and revoke API keys'),
    "leasehold keys create billing-app --scopes produce,read --queues 'billing.*'",
    'WORKER_KEY=$(leasehold keys create mailer --scopes work --queues emails)',
    'leasehold keys create shop --scopes produce,work --sqs > shop.env',
  );

  const list = keys.command('list', { isDefault: true }).description('list keys, without their secrets');
  action(host, list, ({ client, terminal }) => terminal.list(client.keys.list(), COLUMNS, 'No keys.'));

  const create = keys
    .command('create <name>')
    .description('make a key, and print its secret')
    .requiredOption('--scopes <scopes>', 'any of produce, work, read and admin', several)
    .option('--queues <queues>', 'names, or prefixes that end in * (default: all)', several)
    .option('--sqs', 'also make credentials for SQS clients, and print all as environment variables')
    .option('--expires-in <duration>', 'refuse it after this long, such as 90d (default: never)', timeIn)
    .addOption(new Option('--expires-at <time>', 'or from this time on').conflicts('expiresIn'));
  action<CreateFlags>(host, create, async ({ client, terminal, flags }, name) => {
    const { expiresIn, ...key } = flags;
    const created = await client.keys.create({ name, expiresAt: expiresIn, ...key });
    const life = created.expiresAt ? `, which expires at ${moment(created.expiresAt)}` : '';
    terminal.remark(`Made key ${created.id}${life}. Its secret is shown only this once.`);
    terminal.result(
      created,
      ...(created.sqs ? variablesOf(client.url, created.key, created.sqs) : [created.key]),
    );
  });

  const revoke = keys.command('delete <id>').alias('revoke').description('revoke a key on every instance');
  action(host, revoke, async ({ client, terminal }, id) => {
    const key = await client.keys.delete(id);
    terminal.result(key, `Revoked key ${key.id} (${key.name}).`);
  });

  const current = keys.command('current').description('show what the key in use may do');
  action(host, current, async ({ client, terminal }) => {
    const key = await client.keys.current();
    terminal.facts(key, {
      Key: key.name,
      Id: key.id,
      Scopes: key.scopes.join(','),
      Queues: queuesOf(key),
      Expires: moment(key.expiresAt),
    });
  });
}
