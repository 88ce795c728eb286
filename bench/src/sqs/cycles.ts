import type { Message } from '@aws-sdk/client-sqs';
import { startMeters } from '../harness/usage.ts';
import { FILLER, Ledger } from '../load/ledger.ts';
import { during, inParallel, secondsSince, until } from '../time.ts';
import type { Endpoint } from './endpoints.ts';

/** As many as the SDK has sockets by default. */
export const CALLERS = 50;
export const VERBS = ['send', 'receive', 'delete'] as const;
export type Verb = (typeof VERBS)[number];

export interface Cycle {
  messages: number;
  /** Messages in a call. With 1, the actions for single messages are used. */
  batch: number;
}

/** Seconds by meter. */
type Used = Record<string, number>;

export interface Turn {
  messages: number;
  byVerb: Record<Verb, Used>;
  used: Used;
}

function checkBatch({ Successful = [], Failed }: { Successful?: object[]; Failed?: object[] }, size: number) {
  if (Successful.length !== size) throw new Error(`Part of a batch failed: ${JSON.stringify(Failed)}`);
}

function send({ sqs, QueueUrl }: Endpoint, { messages, batch }: Cycle, ledger: Ledger): Promise<void> {
  return inParallel(CALLERS, async () => {
    while (ledger.issued < messages) {
      const Entries = ledger
        .take(Math.min(batch, messages - ledger.issued))
        .map((payload, index) => ({ Id: String(index), MessageBody: JSON.stringify(payload) }));
      if (batch === 1) await sqs.sendMessage({ QueueUrl, MessageBody: Entries[0]?.MessageBody });
      else checkBatch(await sqs.sendMessageBatch({ QueueUrl, Entries }), Entries.length);
    }
  });
}

/** Never asks for more than is left, so that no time goes on empty answers. */
function receive({ sqs, QueueUrl }: Endpoint, { messages, batch }: Cycle, into: Message[]): Promise<void> {
  let unasked = messages;
  const patient = during(120);
  return inParallel(CALLERS, async () => {
    while (unasked > 0) {
      if (!patient()) throw new Error(`${messages - into.length} messages did not arrive.`);
      const MaxNumberOfMessages = Math.min(batch, unasked);
      unasked -= MaxNumberOfMessages;
      const { Messages = [] } = await sqs.receiveMessage({ QueueUrl, MaxNumberOfMessages });
      unasked += MaxNumberOfMessages - Messages.length;
      into.push(...Messages);
    }
  });
}

function remove({ sqs, QueueUrl }: Endpoint, { batch }: Cycle, received: Message[]): Promise<void> {
  let taken = 0;
  return inParallel(CALLERS, async () => {
    while (taken < received.length) {
      const Entries = received
        .slice(taken, taken + batch)
        .map(({ ReceiptHandle }, index) => ({ Id: String(index), ReceiptHandle }));
      taken += batch;
      if (batch === 1) await sqs.deleteMessage({ QueueUrl, ReceiptHandle: Entries[0]?.ReceiptHandle });
      else checkBatch(await sqs.deleteMessageBatch({ QueueUrl, Entries }), Entries.length);
    }
  });
}

async function verify({ sqs, QueueUrl }: Endpoint, ledger: Ledger, received: Message[]): Promise<void> {
  for (const { Body = '' } of received) {
    const payload = JSON.parse(Body);
    if (payload.text !== FILLER) throw new Error(`A message came back as ${Body}`);
    ledger.see(payload);
  }
  ledger.verify();
  async function isEmpty(): Promise<boolean> {
    const { Attributes } = await sqs.getQueueAttributes({
      QueueUrl,
      AttributeNames: ['ApproximateNumberOfMessages', 'ApproximateNumberOfMessagesNotVisible'],
    });
    return Attributes !== undefined && Object.values(Attributes).every((count) => count === '0');
  }
  await until('the queue to be empty', isEmpty, { seconds: 10 });
}

function add(total: Used, more: Used): void {
  for (const [meter, seconds] of Object.entries(more)) total[meter] = (total[meter] ?? 0) + seconds;
}

/** Sends a cycle's messages, then receives them, then deletes them, as many times as come nearest to `seconds`. */
export async function runCycles(endpoint: Endpoint, cycle: Cycle, seconds: number): Promise<Turn> {
  const turn: Turn = { messages: 0, byVerb: { send: {}, receive: {}, delete: {} }, used: {} };
  async function measure(verb: Verb, work: () => Promise<void>): Promise<void> {
    const read = startMeters(endpoint.meters);
    await work();
    const used = read();
    for (const total of [turn.byVerb[verb], turn.used]) add(total, used);
  }
  const start = performance.now();
  for (let cycles = 1; ; cycles++) {
    const ledger = new Ledger();
    const received: Message[] = [];
    await measure('send', () => send(endpoint, cycle, ledger));
    await measure('receive', () => receive(endpoint, cycle, received));
    await measure('delete', () => remove(endpoint, cycle, received));
    await verify(endpoint, ledger, received);
    turn.messages += cycle.messages;
    if (secondsSince(start) * (1 + 0.5 / cycles) >= seconds) break;
  }
  // Otherwise autovacuum would take its time from the next server's turn.
  await endpoint.vacuum?.();
  return turn;
}
