import type { ReactNode } from 'react';
import { ErrorNotice } from './notice.tsx';

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null };
  children: (data: Data) => ReactNode;
}

/** Keeps showing the last answer when a refresh fails; the shell says when the service is out of reach. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <p className="loading">Loading…</p>;
  return (
    <div className="padded">
      <ErrorNotice error={query.error} />
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <h3>{title}</h3>
      <div className="stack muted">{children}</div>
    </div>
  );
}
