import { errorReport } from '../handlers/error-report.ts';
import { JsonText, parseWithBigInts, stringifyJson } from '../json/json-text.ts';
import { findLoss } from './losses.ts';
import { Revival } from './revival.ts';
import type { StandardSchema, Validation } from './schema.ts';

const MOST_ISSUES_SHOWN = 5;
const MAX_ISSUE_LENGTH = 300;

/** The schema's output, or why there is none. */
export type Fit = { value: unknown; misfit?: undefined } | { misfit: string };

/** A promise only if the schema is asynchronous, so that calls keep their order when they can. */
export type Eventually<Value> = Value | Promise<Value>;

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}

export function andThen<Value, Next>(
  value: Eventually<Value>,
  next: (value: Value) => Eventually<Next>,
): Eventually<Next> {
  return isThenable(value) ? Promise.resolve<Value>(value).then(next) : next(value as Value);
}

/** Reads a value that came as JSON. */
export function fitReceived(schema: StandardSchema | undefined, received: unknown): Eventually<Fit> {
  const json = received instanceof JsonText ? received.parse() : received;
  if (!schema) return { value: json };
  const revival = new Revival(json);
  const round = (): Eventually<Fit> => andThen(schema['~standard'].validate(revival.offer()), judge);
  const judge = (validation: Validation<unknown>): Eventually<Fit> => {
    if (!validation.issues) return { value: validation.value };
    if (revival.heed(validation.issues)) return round();
    const shown = [...validation.issues].slice(0, MOST_ISSUES_SHOWN);
    return {
      misfit:
        shown.map((issue) => revival.explain(issue).slice(0, MAX_ISSUE_LENGTH)).join('; ') ||
        'no reason given',
    };
  };
  return round();
}

/** Checks a value that is about to be sent, by reading it back just as its receiver will. */
export function fitSent(schema: StandardSchema | undefined, value: unknown): Eventually<Fit> {
  let text: string;
  try {
    text = stringifyJson(value) ?? 'null';
    const misfit = findLoss(value);
    if (misfit) return { misfit };
  } catch (error) {
    return { misfit: errorReport(error).message };
  }
  return schema ? fitReceived(schema, parseWithBigInts(text)) : { value };
}
