/** What ended an attempt. */
export type AttemptEnding = 'complete' | 'fail' | 'release' | 'expire';

/** What this instance did, for metrics. Each is emitted after its commit. */
export interface EngineEvents {
  enqueued: [queue: string];
  started: [queue: string, waitedSeconds: number];
  ended: [queue: string, ending: AttemptEnding, state: string, ranSeconds: number];
}
