import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { jobAddress } from '../addresses.ts';

export function JobLink({ id }: { id: string }): ReactNode {
  return <Link href={jobAddress(id)}>#{id}</Link>;
}

export function JobLinks({ ids }: { ids: readonly string[] }): ReactNode {
  return (
    <span className="row">
      {ids.map((id) => (
        <JobLink key={id} id={id} />
      ))}
    </span>
  );
}
