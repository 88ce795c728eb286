import { type ReactNode, useState } from 'react';
import { formatCount, plural } from '../format/numbers.ts';
import { Select } from '../forms/field.tsx';
import { FILTER_LABELS, FILTER_NAMES } from '../jobs/filter.ts';
import { type Fact, Facts } from '../ui/facts.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { type BulkProps, type Selection, WORDS } from './steps.ts';
import { useCount } from './use-count.ts';

interface ConfirmationProps extends BulkProps {
  confirm: (selection: Selection, expected: number) => void;
}

const factsOf = (selection: Selection): Fact[] =>
  FILTER_NAMES.map((name) => [FILTER_LABELS[name], selection[name] === true ? 'yes' : selection[name]]);

export function Confirmation({
  action,
  selection: whole,
  groups = [],
  confirm,
}: ConfirmationProps): ReactNode {
  const [selection, setSelection] = useState(whole);
  const { count, skipped, more, error } = useCount(action, selection);
  const { verb, effect } = WORDS[action];
  const choices = groups.map(
    (group) => [group.name, `Only ${group.name} (${formatCount(group.count)})`] as const,
  );

  return (
    <>
      <Facts facts={factsOf(whole)} />
      {groups.length > 0 && (
        <Select
          label="Groups"
          options={[['', 'All groups'], ...choices]}
          onChange={({ target }) => setSelection({ ...whole, group: target.value || undefined })}
        />
      )}
      <ErrorNotice error={error} />
      {!error && (
        <div role="status" className="notice" data-tone={action === 'purge' ? 'red' : 'blue'}>
          <strong>
            {more ? `Counting… ${formatCount(count)} so far.` : `This affects ${plural(count, 'job')}.`}
          </strong>
          <p>
            {effect} {skipped > 0 && `Another ${formatCount(skipped)} will be skipped.`}
          </p>
        </div>
      )}
      <footer className="row">
        <button
          type="button"
          className={action === 'retry' ? 'primary' : 'danger'}
          disabled={more || count === 0}
          onClick={() => confirm(selection, count + skipped)}
        >
          {verb} {!more && plural(count, 'job')}
        </button>
      </footer>
    </>
  );
}
