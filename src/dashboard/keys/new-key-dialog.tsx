import { type ReactNode, useState } from 'react';
import type { ApiKey, CreatedApiKey, NewApiKey, Scope, SqsCredentials } from '../../client/index.ts';
import { api } from '../api/key.ts';
import { isolated } from '../format/text.ts';
import { formatTime } from '../format/time.ts';
import { FieldError } from '../forms/faults.ts';
import { Choices } from '../forms/field.tsx';
import { Form } from '../forms/form.tsx';
import { SettingInputs } from '../forms/setting-inputs.tsx';
import { type Setting, valuesFrom } from '../forms/settings.ts';
import { Code } from '../ui/code.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Facts } from '../ui/facts.tsx';
import { askOrStop } from '../ui/question.tsx';

const SCOPES: Record<Scope, string> = {
  produce: 'Enqueue jobs, and get, await or cancel one by its id.',
  work: 'Claim jobs and report on them.',
  read: 'Look at everything, here and in the API, and change nothing.',
  admin: 'Do everything.',
};

const NAME: Setting = {
  path: 'name',
  label: 'Name',
  kind: 'text',
  hint: 'Who or what the key is for.',
  required: true,
};

const BOUNDS: readonly Setting[] = [
  {
    path: 'queues',
    label: 'Queues',
    kind: 'list',
    hint: 'Names or prefixes, such as: emails, billing-*',
    fallback: 'All',
  },
  {
    path: 'expiresInSeconds',
    label: 'Expires after',
    kind: 'duration',
    hint: 'Such as 12h or 90d.',
    fallback: 'Never',
  },
  { path: 'expiresAt', label: 'Or expires at', kind: 'time' },
];

const SQS: Setting = {
  path: 'sqs',
  label: 'Also make SQS credentials',
  kind: 'flag',
  hint: 'For AWS’s SDKs and tools, with the same scopes and queues.',
};

function keyFrom(form: FormData): NewApiKey {
  const scopes = form.getAll('scopes') as Scope[];
  if (scopes.length === 0) throw new FieldError('scopes', 'Choose at least one scope.');
  const { expiresInSeconds, ...key } = valuesFrom<NewApiKey & { expiresInSeconds?: number }>(form, [
    NAME,
    ...BOUNDS,
    SQS,
  ]);
  // Spaces alone would count as empty, and so as all queues.
  if (form.get('queues') && !key.queues)
    throw new FieldError('queues', 'This names no queue. For all queues, leave it empty.');
  if (expiresInSeconds === undefined) return { ...key, scopes };
  if (key.expiresAt) throw new FieldError('expiresAt', 'Give a duration or a time, not both.');
  const expiresAt = new Date(Date.now() + expiresInSeconds * 1000);
  if (expiresInSeconds < 1 || !(expiresAt.getFullYear() <= 9999))
    throw new FieldError('expiresInSeconds', 'Give a duration such as 90d. For never, leave it empty.');
  return { ...key, scopes, expiresAt: expiresAt.toISOString() };
}

/** The service cannot repeat a lost answer, since it does not keep the secret. So a second try is asked about. */
async function askIfTaken(name: string): Promise<void> {
  let newest: ApiKey | undefined;
  for await (const key of api().keys.list({ limit: 1000 })) if (key.name === name) newest = key;
  if (!newest) return;
  await askOrStop({
    title: `There is a key called ${isolated(name)} already`,
    body: `It was created at ${formatTime(newest.createdAt)}. If you never saw its secret, revoke it: that cannot be shown again.`,
    yes: 'Create another',
  });
}

const variablesOf = ({ accessKeyId, secretAccessKey }: SqsCredentials): string =>
  `AWS_ENDPOINT_URL_SQS=${api().url}\nAWS_ACCESS_KEY_ID=${accessKeyId}\nAWS_SECRET_ACCESS_KEY=${secretAccessKey}`;

function Created({
  created: { key, sqs, scopes, queues, expiresAt },
}: {
  created: CreatedApiKey;
}): ReactNode {
  return (
    <>
      <p>Copy it now. Only its hash is stored, so it cannot be shown again.</p>
      <Code text={key} />
      {sqs && (
        <>
          <p>Its SQS credentials are also shown only now. Any region will do.</p>
          <Code text={variablesOf(sqs)} />
        </>
      )}
      <Facts
        facts={[
          ['Scopes', scopes.join(', ')],
          ['Queues', queues?.join(', ') ?? 'All'],
          ['Expires', expiresAt ? formatTime(expiresAt) : 'Never'],
        ]}
      />
    </>
  );
}

export function NewKeyDialog(): ReactNode {
  const [created, setCreated] = useState<CreatedApiKey>();

  async function submit(form: FormData): Promise<void> {
    const key = keyFrom(form);
    await askIfTaken(key.name);
    setCreated(await api().keys.create(key));
  }

  return (
    <Dialog key={created?.id} title={created ? `The key for ${isolated(created.name)}` : 'New key'}>
      {created ? (
        <Created created={created} />
      ) : (
        <Form submit={submit} verb="Create the key">
          <SettingInputs settings={[NAME]} />
          <Choices name="scopes" label="Scopes" hints={SCOPES} />
          <SettingInputs settings={BOUNDS} />
          <SettingInputs settings={[SQS]} />
        </Form>
      )}
    </Dialog>
  );
}
