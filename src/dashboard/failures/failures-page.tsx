import { type ReactNode, useState } from 'react';
import type { Queue } from '../../client/index.ts';
import { useQueues } from '../api/lists.ts';
import { plural } from '../format/numbers.ts';
import { Card } from '../ui/card.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { Failures, NoFailures } from './failures.tsx';

/** Each queue that is shown costs a request for every refresh. */
const QUEUES_PER_STEP = 8;

function FailingQueues({ queues }: { queues: Queue[] }): ReactNode {
  const [shown, setShown] = useState(QUEUES_PER_STEP);
  const failing = queues
    .filter(({ counts }) => counts.failed > 0)
    .sort((a, b) => b.counts.failed - a.counts.failed);
  if (failing.length === 0) {
    return (
      <Card>
        <NoFailures />
      </Card>
    );
  }
  return (
    <>
      {failing.slice(0, shown).map((queue) => (
        <Failures key={queue.name} queue={queue} />
      ))}
      {failing.length > shown && (
        <button type="button" onClick={() => setShown(shown + QUEUES_PER_STEP)}>
          {plural(failing.length - shown, 'more queue')} with failures
        </button>
      )}
    </>
  );
}

export function FailuresPage(): ReactNode {
  return (
    <Page title="Failures" lead="Jobs that failed for good, by queue, error and group.">
      <Loaded query={useQueues()}>{(queues) => <FailingQueues queues={queues} />}</Loaded>
    </Page>
  );
}
