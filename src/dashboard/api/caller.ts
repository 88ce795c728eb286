import { createContext, use } from 'react';
import type { CurrentKey } from '../../client/index.ts';

export const Caller = createContext<CurrentKey | null>(null);

export const useCaller = (): CurrentKey => use(Caller) as CurrentKey;

/** Only to hide buttons that would be refused. The service decides. */
export const useIsAdmin = (): boolean => useCaller().scopes.includes('admin');

export function useManagesKeys(): boolean {
  const { scopes, queues } = useCaller();
  return scopes.includes('admin') && queues === null;
}
