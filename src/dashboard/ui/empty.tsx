import type { ReactNode } from 'react';

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <h3>{title}</h3>
      <div className="stack muted">{children}</div>
    </div>
  );
}
