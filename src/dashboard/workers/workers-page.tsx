import type { ReactNode } from 'react';
import { Card } from '../ui/card.tsx';
import { Page } from '../ui/page.tsx';
import { WorkerTable } from './worker-table.tsx';

export function WorkersPage(): ReactNode {
  return (
    <Page title="Workers" lead="Who has claimed lately, from which queues, and what they hold.">
      <Card>
        <WorkerTable />
      </Card>
    </Page>
  );
}
