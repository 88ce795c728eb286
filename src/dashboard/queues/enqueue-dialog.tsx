import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { JsonText } from '../../client/index.ts';
import { jobAddress } from '../addresses.ts';
import { api } from '../api/key.ts';
import { entered, Input, TextArea } from '../forms/field.tsx';
import { FormDialog } from '../forms/form.tsx';

function payloadOf(form: FormData): JsonText | undefined {
  const text = entered(form, 'payload')?.trim();
  try {
    return text ? new JsonText(text) : undefined;
  } catch (error) {
    throw new Error(`The payload is not JSON: ${(error as Error).message}`);
  }
}

export function EnqueueDialog({ queue }: { queue: string }): ReactNode {
  async function submit(form: FormData): Promise<void> {
    const job = { type: entered(form, 'type'), group: entered(form, 'group'), payload: payloadOf(form) };
    const { id } = await api().enqueue(queue, job);
    navigate(jobAddress(id));
  }

  return (
    <FormDialog
      title={`Enqueue a job in ${queue}`}
      verb="Enqueue"
      done="The job was enqueued."
      submit={submit}
    >
      <div className="fields">
        <Input name="type" label="Type" />
        <Input name="group" label="Group" />
      </div>
      <TextArea name="payload" label="Payload" hint="Any JSON value. It is stored as you type it." rows={6} />
    </FormDialog>
  );
}
