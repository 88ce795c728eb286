import type { Figure } from '../cases/case.ts';
import type { Lab } from '../harness/lab.ts';
import type { Service, ServiceOptions } from '../harness/service.ts';

/** What a trouble works with. Its key is not the bystander's. */
export interface Scene extends Pick<Service, 'pid' | 'api' | 'sql' | 'startAnother'> {
  lab: Lab;
  /** How long a trouble goes on that has no end of its own. */
  seconds: number;
  /** The bystander is judged on the time that this takes. What comes before it is preparation. */
  measured<Result>(action: () => Promise<Result>): Promise<Result>;
}

export interface Outcome {
  /** What shows that the trouble took place. */
  evidence: string;
  figures?: Figure[];
}

export interface Trouble {
  /** Completes "The bystander ran beside". */
  title: string;
  service?: Omit<ServiceOptions, 'dist'>;
  /** Rejects if the trouble did not take place, whether or not the service coped with it. */
  make(scene: Scene): Promise<Outcome>;
  /** What the trouble itself costs, measured when the bystander has left. */
  costs?(scene: Scene): Promise<Figure[]>;
}

export function verify(holds: boolean, otherwise: string): void {
  if (!holds) throw new Error(`The trouble did not take place as meant: ${otherwise}.`);
}
