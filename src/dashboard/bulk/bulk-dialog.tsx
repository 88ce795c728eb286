import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { formatCount, plural } from '../format/numbers.ts';
import { Dialog, useCloseDialog } from '../ui/dialog.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { useToast } from '../ui/toasts.tsx';
import { Confirmation } from './confirmation.tsx';
import { Drain } from './drain.tsx';
import { type BulkProps, NOTHING, type Selection, steps, WORDS } from './steps.ts';

interface Plan {
  selection: Selection;
  expected: number;
}

/** Counts first, acts batch by batch once confirmed, and after a retry shows the queue drain. */
export function BulkDialog(props: BulkProps): ReactNode {
  const { action } = props;
  const { verb, doing, done } = WORDS[action];
  const [totals, setTotals] = useState({ ...NOTHING, more: true });
  const stopped = useRef(false);
  const close = useCloseDialog();
  const toast = useToast();

  const run = useMutation({
    async mutationFn({ selection }: Plan): Promise<void> {
      stopped.current = false;
      for await (const step of steps(action, selection, false)) {
        setTotals(step);
        if (!stopped.current || !step.more) continue;
        toast({ tone: 'red', text: `Stopped. ${done} ${plural(step.count, 'job')} and left the rest.` });
        return;
      }
    },
  });
  const stop = (): void => {
    stopped.current = true;
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: only closing the dialog stops the action
  useEffect(() => stop, []);

  const title = `${verb} ${props.selection.state} jobs`;
  const plan = run.variables;
  if (!plan) {
    return (
      <Dialog title={title}>
        <Confirmation {...props} confirm={(selection, expected) => run.mutate({ selection, expected })} />
      </Dialog>
    );
  }

  const { count, skipped, more } = totals;
  const summary = more
    ? `${run.isPending ? `${doing}…` : done} ${formatCount(count)} of ${plural(plan.expected, 'job')}`
    : `${done} ${plural(count, 'job')}`;
  return (
    <Dialog title={title}>
      <div role="status" data-tone={more ? 'blue' : 'green'}>
        <strong>{summary}</strong>
        <progress aria-label={doing} max={plan.expected} value={more ? count + skipped : plan.expected} />
        {skipped > 0 && <p className="muted">{plural(skipped, 'job')} matched but had to be skipped.</p>}
      </div>
      <ErrorNotice error={run.error} />
      {action === 'retry' && <Drain selection={plan.selection} />}
      <footer className="row">
        {/* biome-ignore lint/a11y/noAutofocus: it takes over from the button that was just pressed */}
        <button type="button" autoFocus onClick={run.isPending ? stop : close}>
          {run.isPending ? 'Stop' : 'Done'}
        </button>
      </footer>
    </Dialog>
  );
}
