import type { Engine } from '../engine/engine.ts';

/** One kind of upkeep. Every instance runs every task, so a pass must be safe beside another's. */
export interface Task {
  readonly name: string;
  readonly everyMs: number;
  /** Does one small batch. Returns true when more is waiting, to be called again without the pause. */
  run(): Promise<boolean>;
}

export type TaskFactory = (engine: Engine) => Task;
