import Type, { type Static } from 'typebox';
import { choice, named, text } from './fields.ts';
import { PROBLEM_STATUS, type ProblemCode } from './problem.ts';

export const PROBLEM_CODES = Object.keys(PROBLEM_STATUS) as ProblemCode[];

export const ProblemDetails = named('ProblemDetails', 'A refusal or an error, in the form of RFC 9457.', {
  type: text('Always `about:blank`: `code` tells problems apart.'),
  title: text('The name of the HTTP status.'),
  status: Type.Integer({ description: 'The HTTP status.' }),
  code: choice(PROBLEM_CODES, 'A stable name for the kind of problem.'),
  detail: text('What was wrong and how to mend it, for people.'),
});
export type ProblemDetails = Static<typeof ProblemDetails>;
