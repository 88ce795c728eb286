import { useInfiniteQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { PageQuery } from '../../client/index.ts';

/** A rare filter over millions of jobs gives many empty pages. After this many, the user decides to go on. */
const REQUESTS_PER_STEP = 40;
/** The most that refreshing a list fetches, on average. */
const CHARACTERS_PER_MS = 200;

export interface PagedList<Row> {
  /** Undefined until the first page has come. */
  data: Row[] | undefined;
  error: Error | null;
  hasMore: boolean;
  /** Where the next page would begin. */
  cursor: string | undefined;
  searching: boolean;
  showMore: () => void;
}

interface ListSource<Page, Row> {
  key: readonly unknown[];
  page: (query: PageQuery, options: { signal: AbortSignal }) => Promise<Page>;
  rows: (page: Page) => Row[];
  limit?: number;
  refreshMs?: number;
  /** In characters, for rows that may be large. */
  sizeOf?: (row: Row) => number;
}

/** A list that fills `limit` rows at a time, following the cursor past short and empty pages. */
export function usePagedList<Page extends { nextCursor: string | null }, Row>(
  source: ListSource<Page, Row>,
): PagedList<Row> & { firstPage: Page | undefined } {
  const { limit = 50, refreshMs = 3000, sizeOf = () => 0 } = source;
  const { data, error, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: [...source.key, limit],
    queryFn: ({ pageParam, signal }) => source.page({ limit, cursor: pageParam }, { signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (last: Page) => last.nextCursor,
    // A refresh asks for every page again, so a longer or larger list refreshes less often.
    refetchInterval({ state }) {
      const pages = state.data?.pages ?? [];
      const size = pages.flatMap(source.rows).reduce((sum, row) => sum + sizeOf(row), 0);
      return Math.max(refreshMs * (pages.length || 1), size / CHARACTERS_PER_MS);
    },
  });
  const rows = data?.pages.flatMap(source.rows);
  const have = { rows: rows?.length ?? 0, pages: data?.pages.length ?? 0 };

  const name = JSON.stringify(source.key);
  const [asked, setAsked] = useState({ name, rows: 0, pages: 0 });
  const from = asked.name === name ? asked : { rows: 0, pages: 0 };
  const searching =
    hasNextPage && !error && have.rows < from.rows + limit && have.pages < from.pages + REQUESTS_PER_STEP;

  const pageToFetch = searching && !isFetching ? have.pages : 0;
  useEffect(() => {
    if (pageToFetch > 0) void fetchNextPage();
  }, [pageToFetch, fetchNextPage]);

  return {
    data: rows,
    firstPage: data?.pages[0],
    error,
    hasMore: hasNextPage,
    cursor: data?.pages.at(-1)?.nextCursor ?? undefined,
    searching,
    showMore: () => setAsked({ name, ...have }),
  };
}
