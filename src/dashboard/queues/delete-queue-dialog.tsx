import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { Queue } from '../../client/index.ts';
import { api } from '../api/key.ts';
import { plural, sum } from '../format/numbers.ts';
import { Checkbox, entered, Input } from '../forms/field.tsx';
import { FormDialog } from '../forms/form.tsx';

export function DeleteQueueDialog({ queue: { name, counts } }: { queue: Queue }): ReactNode {
  const unfinished = counts.scheduled + counts.waiting + counts.ready + counts.running;

  async function submit(form: FormData): Promise<void> {
    if (entered(form, 'name') !== name) throw new Error(`Type ${name} to confirm.`);
    // A large queue takes several calls. One that deletes nothing has only jobs left that others need.
    for (;;) {
      const { deletedJobs, remainingJobs } = await api().queues.delete(name, { force: form.has('force') });
      if (remainingJobs === 0) return navigate('/');
      if (deletedJobs === 0)
        throw new Error(`Jobs in other queues still need ${plural(remainingJobs, 'job')} here.`);
    }
  }

  return (
    <FormDialog
      title={`Delete ${name}?`}
      verb="Delete the queue"
      danger
      done={`${name} was deleted.`}
      submit={submit}
    >
      <p>
        This deletes its settings, its groups and <strong>{plural(sum(Object.values(counts)), 'job')}</strong>
        . It cannot be undone.
      </p>
      <Input name="name" label="Type the queue's name" required />
      {unfinished > 0 && (
        <Checkbox name="force" label={`Also delete ${plural(unfinished, 'unfinished job')}`} required />
      )}
    </FormDialog>
  );
}
