import type { ReactNode } from 'react';
import type { Group } from '../../client/index.ts';
import { plural } from '../format/numbers.ts';
import { isAhead } from '../format/time.ts';
import type { Tone } from '../ui/badge.tsx';
import { RelativeTime } from '../ui/relative-time.tsx';

export function statusOf(group: Group): { label: string; tone: Tone } {
  if (group.paused) return { label: 'Paused', tone: 'amber' };
  if (group.suspended) return { label: 'Suspended', tone: 'red' };
  if (isAhead(group.blockedUntil)) return { label: group.probing ? 'Backing off' : 'Blocked', tone: 'amber' };
  return group.probing ? { label: 'Probing', tone: 'blue' } : { label: 'Active', tone: 'green' };
}

export function GroupStatusDetail({ group }: { group: Group }): ReactNode {
  const { failures, paused, suspended, blockedUntil } = group;
  const timed = !paused && !suspended && isAhead(blockedUntil);
  return (
    <>
      {failures > 0 && `${plural(failures, 'failure')} in a row. `}
      {suspended && 'It waits for a reset.'}
      {timed && blockedUntil && (
        <>
          Next try <RelativeTime time={blockedUntil} />.
        </>
      )}
    </>
  );
}
