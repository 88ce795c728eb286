import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { ApiError } from '../../client/index.ts';

export const isUnauthorized = (error: unknown): boolean => error instanceof ApiError && error.status === 401;

export const cache: QueryClient = new QueryClient({
  defaultOptions: {
    // `always`, because a service on this machine is reachable while the browser thinks it is offline.
    queries: { refetchInterval: 3000, staleTime: 1000, retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
  queryCache: new QueryCache({
    // A revoked key leads back to the sign-in form.
    onError(error, { queryKey }): void {
      if (isUnauthorized(error) && queryKey[0] !== 'caller')
        void cache.invalidateQueries({ queryKey: ['caller'] });
    },
  }),
  // An action may change any count on the page.
  mutationCache: new MutationCache({ onSettled: (): void => void cache.invalidateQueries() }),
});
