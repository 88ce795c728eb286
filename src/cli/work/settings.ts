import { Leasehold, type WorkerOptions } from '../../client/index.ts';
import { SetupError } from '../../db/errors.ts';

export interface WorkFlags {
  queue: string[];
  grace: number;
  killAfter: number;
  stuckAfter: number;
  maxOutput: number;
  concurrency?: number;
  capacity?: number;
  maxCost?: number;
  prefetch?: number;
  spareSlots?: number;
  lease?: number;
  heartbeat?: number;
  wait?: number;
  pollInterval?: number;
  cooldown?: number;
  healthPort?: number;
  healthHost?: string;
  workerId?: string;
  url?: string;
  key?: string;
}

export function workerSettings(flags: WorkFlags): WorkerOptions & { client: Leasehold } {
  checkTogether(flags);
  return {
    client: clientFor(flags),
    queues: flags.queue,
    concurrency: flags.concurrency,
    capacity: flags.capacity,
    maxCost: flags.maxCost,
    prefetch: flags.prefetch,
    spareSlots: flags.spareSlots,
    stuckSeconds: flags.killAfter + flags.stuckAfter,
    leaseSeconds: flags.lease,
    heartbeatSeconds: flags.heartbeat,
    waitSeconds: flags.wait,
    pollIntervalSeconds: flags.pollInterval,
    cooldownSeconds: flags.cooldown,
    healthPort: flags.healthPort,
    healthHost: flags.healthHost,
    workerId: flags.workerId,
  };
}

function checkTogether({ capacity, prefetch, healthHost, healthPort }: WorkFlags): void {
  if (prefetch && capacity) {
    throw new SetupError('--prefetch cannot be used with --capacity: a waiting job would take up room.');
  }
  if (healthHost !== undefined && !healthPort) throw new SetupError('--health-host needs --health-port.');
}

function clientFor({ url, key }: WorkFlags): Leasehold {
  try {
    return new Leasehold({ url, key, json: 'text' });
  } catch (error) {
    throw new SetupError((error as Error).message);
  }
}
