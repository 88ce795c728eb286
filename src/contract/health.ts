import type { Static } from 'typebox';
import { named, text } from './fields.ts';

export const Health = named('Health', 'The answer of a healthy instance.', { status: text('Always `ok`.') });
export type Health = Static<typeof Health>;
