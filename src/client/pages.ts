interface Page {
  nextCursor: string | null;
}

/** Follows `nextCursor` to the end, through short and empty pages, fetching each only when it is needed. */
export async function* pages<Query extends { cursor?: string }, Answer extends Page>(
  query: Query,
  fetchPage: (query: Query) => Promise<Answer>,
): AsyncGenerator<Answer> {
  let cursor = query.cursor;
  do {
    const page = await fetchPage({ ...query, cursor });
    yield page;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}

export async function* items<Field extends string, Item>(
  field: Field,
  source: AsyncIterable<Record<Field, Item[]>>,
): AsyncGenerator<Item> {
  for await (const page of source) yield* page[field];
}
