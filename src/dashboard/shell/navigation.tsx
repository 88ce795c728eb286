import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { useQueues } from '../api/lists.ts';
import { formatCompact, sum } from '../format/numbers.ts';
import { Badge } from '../ui/badge.tsx';
import { useSections } from './sections.ts';

export function Navigation(): ReactNode {
  const [location] = useLocation();
  const current = `/${location.split('/')[1]}`.replace('/queues', '/');
  const queues = useQueues().data ?? [];
  const failed = sum(queues.map((queue) => queue.counts.failed));
  const blocked = sum(queues.map((queue) => queue.blockedGroups));

  return (
    <nav className="navigation" aria-label="Sections">
      {useSections().map(({ title, path, icon: Icon }) => (
        <Link key={path} href={path} aria-current={path === current ? 'page' : undefined}>
          <Icon />
          {title}
          {path === '/failures' && failed > 0 && <Badge tone="red">{formatCompact(failed)}</Badge>}
          {path === '/groups' && blocked > 0 && <Badge tone="amber">{formatCompact(blocked)}</Badge>}
        </Link>
      ))}
    </nav>
  );
}
