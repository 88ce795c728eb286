import { useQuery } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Queue } from '../../client/index.ts';
import { cache } from '../api/cache.ts';
import { api, useIsAdmin } from '../api/key.ts';
import { liveQueue } from '../api/lookup.ts';
import { FormDialog } from '../forms/form.tsx';
import { SettingInputs } from '../forms/setting-inputs.tsx';
import { ActionButton } from '../ui/action-button.tsx';
import { Card } from '../ui/card.tsx';
import { Code } from '../ui/code.tsx';
import { Dialog, DialogButton } from '../ui/dialog.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { askOrStop } from '../ui/question.tsx';
import { PUSH } from './setting-sections.ts';

const WITHOUT_URL = PUSH.settings.map((setting) =>
  setting.kind === 'url' ? { ...setting, fallback: 'Shown only to an admin key' } : setting,
);

function SecretDialog({ name }: { name: string }): ReactNode {
  const queryKey = ['push-secret', name];
  const query = useQuery({
    queryKey,
    queryFn: ({ signal }) => api().queues.getPushSecret(name, { signal }),
    // The page forgets it when the dialog closes.
    gcTime: 0,
  });

  async function rotate(): Promise<void> {
    await askOrStop({
      title: 'Rotate the secret?',
      body: 'The present one signs too for a day, or until the next rotation. After that, a receiver without the new one refuses every delivery.',
      yes: 'Rotate',
    });
    cache.setQueryData(queryKey, await api().queues.rotatePushSecret(name));
  }

  return (
    <Dialog title={`The push secret of ${name}`}>
      <p>With it, a receiver checks that a delivery comes from this service.</p>
      <Loaded query={query}>
        {({ secret }) => (
          <>
            <Code key={secret} text={secret} />
            <footer className="row">
              <ActionButton action={rotate} done="The secret was rotated.">
                Rotate the secret
              </ActionButton>
            </footer>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

function StopDialog({ name }: { name: string }): ReactNode {
  const submit = (): Promise<Queue> =>
    liveQueue(name).then(() => api().queues.patch(name, { reset: ['push'] }));
  return (
    <FormDialog
      title={`Stop pushing ${name}?`}
      verb="Stop pushing"
      danger
      done="Its jobs now wait for a worker."
      submit={submit}
    >
      <p>The URL is forgotten, and its jobs wait for a worker. To stop only for a while, pause the queue.</p>
    </FormDialog>
  );
}

export function PushCard({ queue }: { queue: Queue }): ReactNode {
  const { name, push } = queue;
  const isAdmin = useIsAdmin();
  return (
    <Card title={PUSH.title} actions={<span className="muted small">{PUSH.about}</span>}>
      <fieldset className="padded stack" disabled={!isAdmin}>
        <SettingInputs settings={push && !isAdmin ? WITHOUT_URL : PUSH.settings} values={queue} />
        {isAdmin && (
          <div className="row">
            <DialogButton dialog={<SecretDialog name={name} />}>
              <KeyRound /> Show the secret
            </DialogButton>
            {push && <DialogButton dialog={<StopDialog name={name} />}>Stop pushing</DialogButton>}
          </div>
        )}
      </fieldset>
    </Card>
  );
}
