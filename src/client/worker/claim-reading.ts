import type { ClaimedJob } from '../../contract/index.ts';
import { rounded } from '../json/copy.ts';
import type { JsonMode } from '../json/parse-answer.ts';

export interface ClaimReading {
  json: JsonMode;
  adapt(jobs: ClaimedJob[]): ClaimedJob[];
}

/** A task's payload needs exact integers, whatever the client's `json`. All else is as that option says. */
export function claimReading(json: JsonMode, taskNames: ReadonlySet<string | null>): ClaimReading {
  if (json !== 'plain' || taskNames.size === 0) return { json, adapt: (jobs) => jobs };
  return {
    json: 'bigint',
    adapt(jobs) {
      for (const job of jobs) {
        if (!taskNames.has(job.type)) job.payload = rounded(job.payload);
        job.checkpoint = rounded(job.checkpoint);
      }
      return jobs;
    },
  };
}
