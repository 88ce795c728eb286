import { createRequire } from 'node:module';
import type library from 'sorted-btree';

/** A CommonJS module whose default export Node and bundlers import differently. `require` is the same in both. */
export const BTree = (createRequire(import.meta.url)('sorted-btree') as typeof library).default;
