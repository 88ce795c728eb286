import { type ReactNode, useState } from 'react';
import type { JobError } from '../../client/index.ts';
import { plural } from '../format/numbers.ts';
import { Card } from '../ui/card.tsx';
import { Clipped } from '../ui/clipped.tsx';
import { Code } from '../ui/code.tsx';
import { RelativeTime } from '../ui/relative-time.tsx';

const SHOWN_AT_FIRST = 3;

function FailedAttempt({ error }: { error: JobError }): ReactNode {
  return (
    <li>
      <div className="row spread">
        <span>
          <strong>Attempt {error.attempt}</strong>{' '}
          {error.code && <code className="error-code">{error.code}</code>}
        </span>
        <span className="muted small">
          {error.workerId && <Clipped text={error.workerId} />} {error.workerId && '· '}
          <RelativeTime time={error.at} />
        </span>
      </div>
      <p className="verbatim">{error.message}</p>
      {error.stack && (
        <details>
          <summary className="small">Stack trace</summary>
          <Code text={error.stack} />
        </details>
      )}
    </li>
  );
}

export function JobErrors({ errors }: { errors: JobError[] }): ReactNode {
  const [all, setAll] = useState(false);
  if (errors.length === 0) return null;
  const shown = errors.toReversed().slice(0, all ? undefined : SHOWN_AT_FIRST);
  return (
    <Card title="Errors">
      <ol className="divided">
        {shown.map((error) => (
          <FailedAttempt key={`${error.attempt} ${error.at}`} error={error} />
        ))}
      </ol>
      {shown.length < errors.length && (
        <footer>
          <button type="button" onClick={() => setAll(true)}>
            Show {plural(errors.length - shown.length, 'earlier error')}
          </button>
        </footer>
      )}
    </Card>
  );
}
