import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Queue } from '../../client/index.ts';
import { api, useIsAdmin } from '../api/key.ts';
import { Form } from '../forms/form.tsx';
import { SettingInputs } from '../forms/setting-inputs.tsx';
import { patchFrom } from '../forms/settings.ts';
import { Card } from '../ui/card.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { useToast } from '../ui/toasts.tsx';
import { DeleteQueueDialog } from './delete-queue-dialog.tsx';
import { SECTIONS } from './setting-sections.ts';

const SETTINGS = SECTIONS.flatMap((section) => section.settings);

function Sections({ values, disabled }: { values: Queue; disabled: boolean }): ReactNode {
  return SECTIONS.map(({ title, about, settings }) => (
    <Card key={title} title={title} actions={<span className="muted small">{about}</span>}>
      <fieldset className="padded" disabled={disabled}>
        <SettingInputs settings={settings} values={values} />
      </fieldset>
    </Card>
  ));
}

export function QueueSettings({ queue }: { queue: Queue }): ReactNode {
  // A snapshot, so that a refresh never changes the form while someone types in it.
  const [{ values, saves }, setSnapshot] = useState({ values: queue, saves: 0 });
  const toast = useToast();
  if (!useIsAdmin()) return <Sections values={queue} disabled />;

  async function submit(form: FormData): Promise<void> {
    const saved = await api().queues.patch(queue.name, patchFrom(form, SETTINGS, values));
    setSnapshot({ values: saved, saves: saves + 1 });
    toast({ tone: 'green', text: 'The settings were saved.' });
  }

  const remove = (
    <DialogButton dialog={<DeleteQueueDialog queue={queue} />}>
      <Trash2 /> Delete this queue
    </DialogButton>
  );
  return (
    <Form submit={submit} verb="Save settings" otherActions={remove}>
      <Sections key={saves} values={values} disabled={false} />
    </Form>
  );
}
