import { useQuery } from '@tanstack/react-query';
import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Job, JsonText } from '../../client/index.ts';
import { api } from '../api/key.ts';
import { isNotFound } from '../api/lookup.ts';
import { WorkflowGraph } from '../graph/workflow-graph.tsx';
import { JobLog } from '../log/job-log.tsx';
import { WatchDialog } from '../log/watch-dialog.tsx';
import { JobSteps } from '../steps/job-steps.tsx';
import { Badge } from '../ui/badge.tsx';
import { Card } from '../ui/card.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { JsonView } from '../ui/json-view.tsx';
import { Empty, Loaded } from '../ui/loaded.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { JobActions } from './job-actions.tsx';
import { JobErrors } from './job-errors.tsx';
import { JobFacts } from './job-facts.tsx';
import { JobMetadata } from './job-metadata.tsx';
import { JobProgress } from './job-progress.tsx';
import { JobReason } from './job-reason.tsx';
import { RelatedJobs } from './related-jobs.tsx';
import { isFinished, StateBadge } from './states.tsx';

function JsonCard({ title, value, always }: { title: string; value: unknown; always?: true }): ReactNode {
  const given = value instanceof JsonText;
  if (!given && !always) return null;
  return (
    <Card title={title}>
      <div className="padded">
        {given ? <JsonView json={value.text} /> : <span className="muted">None</span>}
      </div>
    </Card>
  );
}

function JobDetails({ job }: { job: Job }): ReactNode {
  return (
    <>
      <JobReason job={job} />
      <WorkflowGraph job={job} />
      <div className="with-aside">
        <div className="stack">
          <JobErrors errors={job.errors} />
          <JobProgress progress={job.progress} />
          <JobLog job={job} />
          <JobSteps job={job} />
          <JsonCard title="Payload" value={job.payload} always />
          <JsonCard title="Result" value={job.result} />
          <JsonCard title="Checkpoint" value={job.checkpoint} />
        </div>
        <div className="stack">
          <JobFacts job={job} />
          <JobMetadata job={job} />
        </div>
      </div>
      <RelatedJobs job={job} />
    </>
  );
}

export function JobPage({ id }: { id: string }): ReactNode {
  const query = useQuery({
    queryKey: ['job', id],
    queryFn: ({ signal }) => api().jobs.get(id, {}, { signal }),
    refetchInterval: ({ state }) => (state.data && !isFinished(state.data.state) ? 2000 : 10_000),
  });
  const job = query.data;
  // What was erased must not stay on a page that happened to be open.
  if (job && isNotFound(query.error)) {
    return (
      <Page title={`Job #${id}`}>
        <Card>
          <Empty title="This job has been deleted">It was purged or erased, or its retention ended.</Empty>
        </Card>
      </Page>
    );
  }
  const badges = job && (
    <>
      <StateBadge state={job.state} />
      {job.cancelRequested && job.state === 'running' && <Badge tone="amber">Asked to stop</Badge>}
    </>
  );
  const actions = job && (
    <>
      <JobActions job={job} />
      {!isFinished(job.state) && (
        <DialogButton className="quiet" dialog={<WatchDialog id={job.id} />}>
          <Eye /> Watch token
        </DialogButton>
      )}
    </>
  );
  return (
    <Page title={`Job #${id}`} badges={badges} lead={job?.type} actions={actions}>
      {job && <ErrorNotice error={query.error} />}
      <Loaded query={query}>{(loaded) => <JobDetails job={loaded} />}</Loaded>
    </Page>
  );
}
