import { useQuery } from '@tanstack/react-query';
import { ApiError } from '../../client/index.ts';
import { jobIdOfMessage } from '../../contract/message-id.ts';
import { queueAddress, scheduleAddress } from '../addresses.ts';
import { api } from '../api/key.ts';
import { all, useQueues } from '../api/lists.ts';
import { useSections } from '../shell/sections.ts';
import { type Findings, jobResult, UNCHANGING } from './result.ts';
import { jobIdIn, matchNames, queueInAddress } from './terms.ts';

const MOST_PARTIAL = 6;

/** A number that is too large for an id is refused, and any other that names no job is not found. */
const namesNoJob = (error: unknown): boolean =>
  error instanceof ApiError && [400, 404].includes(error.status);

export function useById(term: string): Findings {
  const id = jobIdIn(term) ?? '';
  const { data, error, isFetching } = useQuery({
    ...UNCHANGING,
    enabled: id !== '',
    queryKey: ['search', 'id', id],
    queryFn: ({ signal }) =>
      api()
        .jobs.get(id, {}, { signal })
        .catch((error: unknown) => (namesNoJob(error) ? null : Promise.reject(error))),
  });
  return {
    results: data ? [jobResult(data, jobIdOfMessage(term) ? 'SQS message id' : 'Id')] : [],
    pending: isFetching,
    error,
  };
}

/** Queues, schedules and pages: those whose whole name is the term, and those whose name only holds it. */
export function useByName(term: string): { whole: Findings; partial: Findings } {
  const queues = useQueues();
  const schedules = useQuery({
    ...UNCHANGING,
    enabled: term !== '',
    // One reading serves all the letters of a search.
    queryKey: ['search', 'schedules', term !== ''],
    queryFn: ({ signal }) => all(api().schedules.list({ limit: 1000 }, { signal })),
  });
  const named = [
    ...(queues.data ?? []).map(({ name }) => ({ kind: 'Queue', name, path: queueAddress(name) })),
    ...(schedules.data ?? []).map(({ name }) => ({ kind: 'Schedule', name, path: scheduleAddress(name) })),
    ...useSections().map(({ title, path }) => ({ kind: 'Page', name: title, path })),
  ];
  const matches = term === '' ? [] : matchNames(named, queueInAddress(term) ?? term);
  const those = (whole: boolean): Findings['results'] =>
    matches.filter((match) => match.whole === whole).map(({ item, how }) => ({ ...item, how }));
  const pending = queues.isLoading || schedules.isFetching;
  return {
    whole: { results: those(true), pending, error: schedules.error },
    partial: { results: those(false).slice(0, MOST_PARTIAL), pending },
  };
}
