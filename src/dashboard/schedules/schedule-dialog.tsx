import type { ReactNode } from 'react';
import { type Schedule, stringifyJson } from '../../client/index.ts';
import { formatTime } from '../format/time.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Facts } from '../ui/facts.tsx';
import { JsonView } from '../ui/json-view.tsx';

export function ScheduleDialog({ schedule }: { schedule: Schedule }): ReactNode {
  const { name, nextRuns, overlap, catchUp, job } = schedule;
  return (
    <Dialog title={name}>
      <Facts
        facts={[
          ['Next runs', nextRuns.length > 0 && nextRuns.map((run) => <div key={run}>{formatTime(run)}</div>)],
          [
            'Overlap',
            overlap === 'skip' ? 'Skips a tick while the last run is unfinished' : 'Runs may overlap',
          ],
          ['Missed ticks', catchUp === 'latest' ? 'Runs once to catch up' : 'Are dropped'],
        ]}
      />
      <h3>Job</h3>
      <JsonView json={stringifyJson(job)} />
    </Dialog>
  );
}
