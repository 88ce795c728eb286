import { useEffect, useState } from 'react';
import type { BulkAction, BulkTotals } from '../../client/index.ts';
import { NOTHING, type Selection, steps } from './steps.ts';

interface Count extends BulkTotals {
  more: boolean;
  error?: Error;
}

const UNKNOWN: Count = { ...NOTHING, more: true };

/** Counts by dry run. A count is never shown for any selection but the one it was made for. */
export function useCount(action: BulkAction, selection: Selection): Count {
  const [latest, setLatest] = useState({ selection, count: UNKNOWN });

  useEffect(() => {
    let wanted = true;
    async function run(): Promise<void> {
      for await (const count of steps(action, selection, true)) {
        if (!wanted) return;
        setLatest({ selection, count });
      }
    }
    run().catch((error: Error) => wanted && setLatest({ selection, count: { ...UNKNOWN, error } }));
    return () => {
      wanted = false;
    };
  }, [action, selection]);

  return latest.selection === selection ? latest.count : UNKNOWN;
}
