import type { Command } from 'commander';
import type { WorkerInfo } from '../../client/index.ts';
import { action, type Host } from './action.ts';
import type { Columns } from './terminal/table.ts';
import { moment, shortened } from './terminal/words.ts';

const COLUMNS: Columns<WorkerInfo> = {
  WORKER: (worker) => worker.workerId,
  QUEUES: (worker) => shortened(worker.queues.join(',')),
  RUNNING: (worker) => worker.running,
  CAPACITY: (worker) => worker.capacity,
  'LAST SEEN': (worker) => moment(worker.lastSeenAt),
  JOBS: (worker) => shortened(worker.jobIds.join(' '), 40),
};

export function addWorkers(workers: Command, host: Host): void {
  workers.description('see who is working');
  const list = workers
    .command('list', { isDefault: true })
    .description('list the workers that have claimed lately');
  action(host, list, ({ client, terminal }) =>
    terminal.list(client.workers.list(), COLUMNS, 'No worker has claimed lately.'),
  );
}
