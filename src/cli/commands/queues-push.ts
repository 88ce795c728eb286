import type { Command } from 'commander';
import type { JsonText, NewPush, Push } from '../../client/index.ts';
import { action, type Context, confirm, type Host } from './action.ts';
import { json } from './values.ts';

/** A URL alone, or the whole setting as JSON. */
export function pushSetting(text: string): NewPush | JsonText {
  return text.trimStart().startsWith('{') ? json(text) : { url: text };
}

/** For output that ends up in the logs of scripts. Any part of a URL after its host, or before it, may be a token. */
export function withShortUrl(push: Push): Push {
  if (push.url === undefined) return push;
  if (!URL.canParse(push.url)) return { ...push, url: '…' };
  const { origin, href } = new URL(push.url);
  return href === `${origin}/` ? push : { ...push, url: `${origin}/…` };
}

export function addPushSecret(queues: Command, host: Host): void {
  const secret = queues
    .command('push-secret <queue>')
    .description("print the secret that signs a queue's deliveries")
    .option('--rotate', 'replace it first; the old one signs too, for a day')
    .option('-y, --yes', 'do not ask first');
  action<{ rotate?: boolean; yes?: boolean }>(host, secret, (context, name) =>
    (context.flags.rotate ? rotateSecret : showSecret)(context, name),
  );
}

async function showSecret({ client, terminal }: Context<unknown>, name: string): Promise<void> {
  const answer = await client.queues.getPushSecret(name);
  // Every name has a secret, so a mistyped one would go unnoticed.
  const queue = await client.queues.get(name).catch(() => undefined);
  if (!queue?.push) terminal.remark(`No queue named ${name} has push yet. This will be its secret.`);
  terminal.result(answer, answer.secret);
}

async function rotateSecret(context: Context<{ yes?: boolean }>, name: string): Promise<void> {
  const { client, terminal } = context;
  // Rotating a mistyped name's secret would leave the real one in use.
  await client.queues.get(name);
  await confirm(context, `Replace the push secret of ${name}? Its receivers need the new one within a day.`);
  const answer = await client.queues.rotatePushSecret(name);
  terminal.remark('The old secret signs too, for a day or until the next rotation.');
  terminal.result(answer, answer.secret);
}
