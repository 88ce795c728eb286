import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Queue, QueuePatch } from '../../client/index.ts';
import { cache } from '../api/cache.ts';
import { api, useIsAdmin } from '../api/key.ts';
import { liveQueue } from '../api/lookup.ts';
import { changedIn, patchFrom } from '../forms/changes.tsx';
import { Form } from '../forms/form.tsx';
import { SettingInputs } from '../forms/setting-inputs.tsx';
import { Card } from '../ui/card.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { useToast } from '../ui/toasts.tsx';
import { DeleteQueueDialog } from './delete-queue-dialog.tsx';
import { checkStrategy } from './policy-settings.ts';
import { PushCard } from './push-card.tsx';
import { askIfShortened } from './retention-question.tsx';
import { PUSH, SECTIONS } from './setting-sections.ts';
import { SqsCard } from './sqs-card.tsx';

const SETTINGS = SECTIONS.flatMap((section) => section.settings);

function Sections({ values, disabled }: { values: Queue; disabled: boolean }): ReactNode {
  const cards = SECTIONS.map(({ title, about, settings }) =>
    title === PUSH.title ? (
      <PushCard key={title} queue={values} />
    ) : (
      <Card key={title} title={title} actions={<span className="muted small">{about}</span>}>
        <fieldset className="padded" disabled={disabled}>
          <SettingInputs settings={settings} values={values} />
        </fieldset>
      </Card>
    ),
  );
  return (
    <>
      <SqsCard queue={values} />
      {cards}
    </>
  );
}

export function QueueSettings({ queue }: { queue: Queue }): ReactNode {
  const { name } = queue;
  const toast = useToast();
  if (!useIsAdmin()) return <Sections values={queue} disabled />;

  async function submit(form: FormData): Promise<void> {
    const changed = changedIn(form, SETTINGS);
    if (changed.length === 0) return toast({ tone: 'green', text: 'Nothing was changed.' });
    await askIfShortened(form, await liveQueue(name));
    const patch = await patchFrom<QueuePatch>(form, SETTINGS, () => liveQueue(name));
    checkStrategy('groupBackoff', patch.groupBackoff, changed);
    cache.setQueryData(['queue', name], await api().queues.patch(name, patch));
    toast({ tone: 'green', text: 'The settings were saved.' });
  }

  const remove = (
    <DialogButton dialog={<DeleteQueueDialog queue={queue} />}>
      <Trash2 /> Delete this queue
    </DialogButton>
  );
  return (
    <Form submit={submit} verb="Save settings" otherActions={remove}>
      <Sections values={queue} disabled={false} />
    </Form>
  );
}
