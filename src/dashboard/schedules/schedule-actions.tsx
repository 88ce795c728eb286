import { Pause, Play, Trash2, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schedule } from '../../client/index.ts';
import { api, useIsAdmin } from '../api/key.ts';
import { FormDialog } from '../forms/form.tsx';
import { ActionButton } from '../ui/action-button.tsx';
import { DialogButton } from '../ui/dialog.tsx';

function DeleteDialog({ name }: { name: string }): ReactNode {
  const submit = (): Promise<Schedule> => api().schedules.delete(name);
  return (
    <FormDialog
      title={`Delete ${name}?`}
      verb="Delete the schedule"
      danger
      done={`${name} was deleted.`}
      submit={submit}
    >
      <p>It enqueues no more jobs. Those that it has enqueued stay.</p>
    </FormDialog>
  );
}

export function ScheduleActions({ schedule: { name, paused } }: { schedule: Schedule }): ReactNode {
  if (!useIsAdmin()) return null;
  return (
    <>
      <ActionButton action={() => api().schedules.run(name)} done={`${name} has enqueued its job.`}>
        <Zap /> Run now
      </ActionButton>
      <ActionButton
        className="quiet"
        action={() => api().schedules.patch(name, { paused: !paused })}
        done={`${name} was ${paused ? 'resumed' : 'paused'}.`}
      >
        {paused ? <Play /> : <Pause />} {paused ? 'Resume' : 'Pause'}
      </ActionButton>
      <DialogButton className="quiet" label="Delete" dialog={<DeleteDialog name={name} />}>
        <Trash2 />
      </DialogButton>
    </>
  );
}
