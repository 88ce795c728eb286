import { type ReactNode, useState } from 'react';
import type { CreatedApiKey, Scope } from '../../client/index.ts';
import { api } from '../api/key.ts';
import { Checkbox, entered, Input } from '../forms/field.tsx';
import { Form } from '../forms/form.tsx';
import { Code } from '../ui/code.tsx';
import { Dialog } from '../ui/dialog.tsx';

const SCOPES: Record<Scope, string> = {
  produce: 'Enqueue jobs, and get, await or cancel one by its id.',
  work: 'Claim jobs and report on them.',
  read: 'Look at everything, here and in the API, and change nothing.',
  admin: 'Do everything.',
};

export function NewKeyDialog(): ReactNode {
  const [created, setCreated] = useState<CreatedApiKey>();

  async function submit(form: FormData): Promise<void> {
    const scopes = form.getAll('scopes') as Scope[];
    if (scopes.length === 0) throw new Error('Choose at least one scope.');
    const queues = entered(form, 'queues')?.match(/[^\s,]+/g) ?? undefined;
    setCreated(await api().keys.create({ name: entered(form, 'name') ?? '', scopes, queues }));
  }

  return (
    <Dialog title={created ? `The key for ${created.name}` : 'New key'}>
      {created ? (
        <>
          <p>Copy it now. Only its hash is stored, so it cannot be shown again.</p>
          <Code text={created.key} />
        </>
      ) : (
        <Form submit={submit} verb="Create the key">
          <Input name="name" label="Name" hint="Who or what the key is for." required />
          <fieldset className="stack" aria-label="Scopes">
            {Object.entries(SCOPES).map(([scope, hint]) => (
              <Checkbox key={scope} name="scopes" value={scope} label={scope} hint={hint} />
            ))}
          </fieldset>
          <Input
            name="queues"
            label="Queues"
            placeholder="All"
            hint="Names or prefixes, such as: emails, billing-*"
          />
        </Form>
      )}
    </Dialog>
  );
}
