import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ApiKey } from '../../client/index.ts';
import { api, useCaller, useIsUnrestrictedAdmin } from '../api/key.ts';
import { usePagedList } from '../api/paged-list.ts';
import { isolated } from '../format/text.ts';
import { formatTime, isAhead } from '../format/time.ts';
import { FormDialog } from '../forms/form.tsx';
import { Badge } from '../ui/badge.tsx';
import { Card } from '../ui/card.tsx';
import { Code } from '../ui/code.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { Facts } from '../ui/facts.tsx';
import { Empty } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { PagedTable } from '../ui/paged-table.tsx';
import { RelativeTime } from '../ui/relative-time.tsx';
import type { Column } from '../ui/table.tsx';
import { NewKeyDialog } from './new-key-dialog.tsx';

function RevokeDialog({ id, name, scopes, queues, createdAt }: ApiKey): ReactNode {
  const submit = (): Promise<ApiKey> => api().keys.delete(id);
  return (
    <FormDialog
      title={`Revoke ${isolated(name)}?`}
      verb="Revoke the key"
      danger
      done={`${isolated(name)} was revoked.`}
      submit={submit}
    >
      <Facts
        facts={[
          ['Scopes', scopes.join(', ')],
          ['Queues', queues?.join(', ') ?? 'All'],
          ['Created', formatTime(createdAt)],
        ]}
      />
      <p>Within seconds, everything that uses this key is refused. This cannot be undone.</p>
      {useCaller().id === id && <strong>You are signed in with this key.</strong>}
    </FormDialog>
  );
}

function Expiry({ expiresAt }: ApiKey): ReactNode {
  if (!expiresAt) return <span className="muted">Never</span>;
  return (
    <>
      {!isAhead(expiresAt) && <Badge tone="red">Expired</Badge>} <RelativeTime time={expiresAt} />
    </>
  );
}

const COLUMNS: readonly Column<ApiKey>[] = [
  {
    title: 'Name',
    kind: 'prose',
    cell: ({ name, sqsAccessKeyId }) => (
      <>
        <bdi className="name">{name}</bdi>
        {sqsAccessKeyId && <p className="muted small">SQS: {sqsAccessKeyId}</p>}
      </>
    ),
  },
  {
    title: 'Scopes',
    cell: ({ scopes }) => (
      <span className="row">
        {scopes.map((scope) => (
          <Badge key={scope} tone={scope === 'admin' ? 'violet' : 'grey'}>
            {scope}
          </Badge>
        ))}
      </span>
    ),
  },
  {
    title: 'Queues',
    kind: 'prose',
    cell: ({ queues }) => queues?.join(', ') ?? <span className="muted">All</span>,
  },
  { title: 'Created', cell: ({ createdAt }) => <RelativeTime time={createdAt} /> },
  { title: 'Expires', cell: (apiKey) => <Expiry {...apiKey} /> },
  {
    title: 'Actions',
    kind: 'actions',
    cell: (apiKey) => <DialogButton dialog={<RevokeDialog {...apiKey} />}>Revoke</DialogButton>,
  },
];

function KeyTable(): ReactNode {
  const keys = usePagedList({
    key: ['keys'],
    page: (page, options) => api().keys.page(page, options),
    rows: (page) => page.keys,
    refreshMs: 15_000,
  });
  const empty = (
    <Empty title="No keys yet">
      Give each producer and worker a key of its own, with only the scopes it needs.
    </Empty>
  );
  return <PagedTable list={keys} columns={COLUMNS} keyOf={(key) => key.id} empty={empty} />;
}

function NoAccess({ keyless }: { keyless: boolean }): ReactNode {
  if (!keyless)
    return (
      <Empty title="This key cannot manage keys">That takes an admin key that reaches all queues.</Empty>
    );
  return (
    <Empty title="This service runs without keys">
      <p>It answers only this machine. To use keys, start it with an admin key:</p>
      <Code text={'export LEASEHOLD_ADMIN_KEY=$(openssl rand -hex 32)\nleasehold serve'} />
    </Empty>
  );
}

export function KeysPage(): ReactNode {
  const { keyless } = useCaller();
  const allowed = useIsUnrestrictedAdmin() && !keyless;
  const create = (
    <DialogButton className="primary" dialog={<NewKeyDialog />}>
      <Plus /> New key
    </DialogButton>
  );
  return (
    <Page title="Keys" lead="Who may call the service, and for what." actions={allowed && create}>
      <Card>{allowed ? <KeyTable /> : <NoAccess keyless={keyless} />}</Card>
    </Page>
  );
}
