import Type, { type Static } from 'typebox';
import { nullable, optional, text, whole } from './fields.ts';
import { DEFAULT_PAGE_SIZE, LIMITS } from './limits.ts';

export const cursor = optional(
  Type.String({ minLength: 1, maxLength: 4096, description: 'The `nextCursor` of the previous answer.' }),
);

export const nextCursor = nullable(
  text('Send it as `cursor` to go on. A short page may still have one; null means the end.'),
);

export const PageQuery = Type.Object({
  limit: optional(whole(1, LIMITS.pageSize, `The most items to return. Default ${DEFAULT_PAGE_SIZE}.`)),
  cursor,
});
export type PageQuery = Static<typeof PageQuery>;
