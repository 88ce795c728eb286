import type { Static } from 'typebox';
import { choice, list, named, nullable, text } from './fields.ts';

export const Health = named('Health', 'The answer of a healthy instance.', { status: text('Always `ok`.') });
export type Health = Static<typeof Health>;

export const DiagnosticCheck = named('DiagnosticCheck', 'One finding about the service or its database.', {
  name: text('What was checked, such as `connection`, `migrations` or `vacuum`.'),
  status: choice(['ok', 'warning', 'error'], 'How it stands.'),
  detail: text('What was found.'),
  advice: nullable(text('What to do about it.')),
});
export type DiagnosticCheck = Static<typeof DiagnosticCheck>;

export const Diagnostics = named('Diagnostics', 'The health of the service and its database.', {
  checks: list(DiagnosticCheck, 'Everything that was checked.'),
});
export type Diagnostics = Static<typeof Diagnostics>;
