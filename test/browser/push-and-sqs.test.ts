import { expect, test } from 'vitest';
import { sqsAt, sqsKey } from '../sqs/support.ts';
import { accessible, follow, press, rowWith, shows, startSite, visit } from './browser.ts';
import { faultAt, field, fillIn, holds, questionOn, toldOn } from './forms.ts';

const { api, url } = await startSite({ secret: 'the-secret-of-the-push-and-sqs-pages' });
const pushOf = async (name) => (await api.get(`/v1/queues/${name}`)).push;

// No job is enqueued there, so nothing is dialled.
const HOOK = 'http://127.0.0.1:9/jobs?token=TOKEN';

test('push is set, outlasts other edits, hides its URL from a reader, and is stopped', async () => {
  await api.patch('/v1/queues/hooks', {});
  const { page, main, dialog } = await visit(`${url}/queues/hooks/settings`);
  await fillIn(main, { 'Push URL': 'example.com', 'Deliveries at once': '3' });
  await press(main, 'Save settings');
  await faultAt(field(main, 'Push URL'), 'must be an http or https URL');
  await fillIn(main, { 'Push URL': HOOK });
  await press(main, 'Save settings');
  await toldOn(page, 'saved');
  await fillIn(main, { Attempts: '4', 'Delivery timeout': '60s' });
  await press(main, 'Save settings');
  await holds(field(main, 'Delivery timeout'), '1m');
  expect(await pushOf('hooks')).toEqual({ url: HOOK, concurrency: 3, timeoutSeconds: 60 });

  const { key } = await api.post('/v1/keys', { name: 'reader', scopes: ['read'] });
  const reader = await visit(`${url}/queues/hooks/settings`, { key });
  await holds(field(reader.main, 'Deliveries at once'), '3');
  await reader.main.getByPlaceholder('Shown only to an admin key').waitFor();
  expect(await reader.main.getByRole('button', { name: /secret|pushing/ }).count()).toBe(0);

  const secret = async () => (await api.get('/v1/queues/hooks/push-secret')).secret;
  const first = await secret();
  await press(main, 'Show the secret');
  await shows(dialog, first);
  await accessible(page);
  await press(dialog, 'Rotate the secret');
  await shows(questionOn(page), 'signs too for a day');
  expect(await secret()).toBe(first);
  await press(questionOn(page), 'Rotate');
  await toldOn(page, 'rotated');
  expect(await secret()).not.toBe(first);
  await shows(dialog, await secret());
  await page.keyboard.press('Escape');

  await press(main, 'Stop pushing');
  await accessible(page);
  await press(dialog, 'Stop pushing');
  await holds(field(main, 'Push URL'), '');
  expect(await pushOf('hooks')).toBeNull();
});

test('a push queue at a standstill is not told that it lacks a worker', async () => {
  await api.enqueue('stuck');
  const { page, main } = await visit(url);
  // A queue that really is pushed would not stand still.
  const queue = await api.get('/v1/queues/stuck');
  const json = { ...queue, push: {}, oldestReadySeconds: 600, oldestClaimableSeconds: 600 };
  await page.route('**/v1/queues/stuck', (route) => route.fulfill({ json }));
  await follow(main, 'stuck');
  await shows(main, 'no delivery is under way');
  await shows(main, 'This queue needs no worker');
});

test('a new key shows SQS credentials that work', async () => {
  const { page, main, dialog } = await visit(`${url}/keys`);
  await press(main, 'New key');
  await fillIn(dialog, { Name: 'shop' });
  await dialog.getByRole('checkbox', { name: 'produce' }).check();
  await field(dialog, 'Also make SQS credentials').check();
  await press(dialog, 'Create the key');
  const text = await dialog.getByText('AWS_ACCESS_KEY_ID').textContent();
  const [endpoint, accessKeyId, secretAccessKey] = text.split('\n').map((line) => line.replace(/^\w+=/, ''));
  expect(endpoint).toBe(url);
  await sqsAt(api.url, { credentials: { accessKeyId, secretAccessKey } }).listQueues({});
  await accessible(page);
  await page.keyboard.press('Escape');
  await shows(rowWith(main, 'shop'), accessKeyId);
});

test('a message with a huge attribute is found by its id, and its queue leads to its dead letters', async () => {
  const { client: sqs } = await sqsKey({ api, url: api.url });
  await sqs.createQueue({ QueueName: 'dead' });
  const deadLetterTargetArn = 'arn:aws:sqs:us-east-1:000000000000:dead';
  const { QueueUrl } = await sqs.createQueue({
    QueueName: 'orders',
    Attributes: {
      DelaySeconds: '5',
      RedrivePolicy: JSON.stringify({ deadLetterTargetArn, maxReceiveCount: 3 }),
    },
  });
  const { MessageId } = await sqs.sendMessage({
    QueueUrl,
    MessageBody: 'hello',
    MessageAttributes: { scan: { DataType: 'String', StringValue: 'x'.repeat(1_000_000) } },
  });

  const { page, main, go } = await visit(url);
  const box = page.getByRole('combobox', { name: 'Search' });
  await box.fill(MessageId);
  await page.getByRole('option', { name: /SQS message id/ }).waitFor();
  await box.press('Enter');
  const metadata = main.getByRole('region', { name: 'Metadata' });
  await shows(metadata, 'Copying gives all 1,000,000 characters');
  expect((await metadata.textContent()).length).toBeLessThan(1000);

  await go('/queues/orders/settings');
  const attributes = main.getByRole('region', { name: 'SQS attributes' });
  await shows(attributes, 'dead, after 3 receives');
  await accessible(page);
  await follow(attributes, 'dead');
  await page.waitForURL('**/queues/dead');
});
