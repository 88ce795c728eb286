import type { ReactNode } from 'react';

interface PageProps {
  title: string;
  badges?: ReactNode;
  lead?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, badges, lead, actions, children }: PageProps): ReactNode {
  return (
    <>
      <title>{`${title} · Leasehold`}</title>
      <header className="row spread">
        <div>
          <div className="row">
            <h1>{title}</h1>
            {badges}
          </div>
          {lead && <p className="muted lead">{lead}</p>}
        </div>
        <div className="row">{actions}</div>
      </header>
      {children}
    </>
  );
}
