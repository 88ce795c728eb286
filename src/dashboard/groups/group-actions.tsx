import { Ban, Play, RotateCcw, SlidersHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Group } from '../../client/index.ts';
import { api, useIsAdmin } from '../api/key.ts';
import { isAhead } from '../format/time.ts';
import { Select } from '../forms/field.tsx';
import { FormDialog } from '../forms/form.tsx';
import { SettingInputs } from '../forms/setting-inputs.tsx';
import { patchFrom, type Setting } from '../forms/settings.ts';
import { backoffSettings, rateLimitSettings } from '../queues/setting-sections.ts';
import { ActionButton } from '../ui/action-button.tsx';
import { DialogButton } from '../ui/dialog.tsx';

const INHERITED = "The queue's";

const OVERRIDES: readonly Setting[] = [
  { path: 'weight', label: 'Weight (jobs per turn)', fallback: '1' },
  { path: 'concurrency', label: 'Concurrency', fallback: INHERITED },
  ...rateLimitSettings('rateLimit', INHERITED),
  ...backoffSettings('backoff', INHERITED),
];

const BLOCK_SECONDS = [
  ['', 'Until it is resumed'],
  ['900', 'For 15 minutes'],
  ['3600', 'For an hour'],
  ['86400', 'For a day'],
] as const;

function BlockDialog({ group: { queue, name } }: { group: Group }): ReactNode {
  function submit(form: FormData): Promise<Group> {
    const seconds = Number(form.get('seconds'));
    const blockedUntil = new Date(Date.now() + seconds * 1000).toISOString();
    return api().groups.patch(queue, name, seconds > 0 ? { blockedUntil } : { paused: true });
  }
  return (
    <FormDialog title={`Block ${name}`} verb="Block" done={`${name} is blocked.`} submit={submit}>
      <p>
        None of its jobs in {queue} is handed out. Running jobs carry on, and other groups are not delayed.
      </p>
      <Select name="seconds" label="How long" options={BLOCK_SECONDS} />
    </FormDialog>
  );
}

function OverridesDialog({ group }: { group: Group }): ReactNode {
  const { queue, name } = group;
  const submit = (form: FormData): Promise<Group> =>
    api().groups.patch(queue, name, patchFrom(form, OVERRIDES, group));
  return (
    <FormDialog title={`Settings of ${name}`} verb="Save" done="The settings were saved." submit={submit}>
      <SettingInputs settings={OVERRIDES} values={group} />
    </FormDialog>
  );
}

/** Resumes a paused group, or else clears a backoff or a block. */
export function UnblockButton({ group }: { group: Group }): ReactNode {
  const { queue, name, paused, suspended, probing, blockedUntil } = group;
  if (!useIsAdmin() || !(paused || suspended || probing || isAhead(blockedUntil))) return null;
  const action = (): Promise<Group> =>
    paused ? api().groups.patch(queue, name, { paused: false }) : api().groups.reset(queue, name);
  return (
    <ActionButton action={action} done={`${name} was ${paused ? 'resumed' : 'reset'}.`}>
      {paused ? <Play /> : <RotateCcw />} {paused ? 'Resume' : 'Reset'}
    </ActionButton>
  );
}

export function GroupActions({ group }: { group: Group }): ReactNode {
  if (!useIsAdmin()) return null;
  return (
    <>
      <UnblockButton group={group} />
      {!group.paused && (
        <DialogButton className="quiet" dialog={<BlockDialog group={group} />}>
          <Ban /> Block
        </DialogButton>
      )}
      <DialogButton className="quiet" label="Weight and limits" dialog={<OverridesDialog group={group} />}>
        <SlidersHorizontal />
      </DialogButton>
    </>
  );
}
