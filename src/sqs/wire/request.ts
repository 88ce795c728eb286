import type { IncomingMessage } from 'node:http';
import { ACTIONS } from '../actions.ts';
import type { Action } from '../call.ts';
import { SqsError } from '../errors.ts';
import { type Form, readForm, valueIn } from './form.ts';
import { checkInput, type Fields, shortened } from './input.ts';
import { readJson } from './json.ts';
import { readQuery } from './query.ts';
import { protocolOf, queueInPath } from './recognise.ts';
import { SHAPES, type Structure } from './shapes.ts';

/** A message or a batch may have 1 MiB, and JSON may take six bytes to escape one. */
export const LARGEST_BODY = 8 * 1024 * 1024;

const TARGET_PREFIX = 'AmazonSQS.';

export interface NamedAction {
  readonly name: string;
  readonly action: Action<Fields>;
  readonly shape: Structure;
}

/** A request in either protocol, as far as it has been read. */
export class SqsRequest {
  readonly query: Form;
  /** The JSON protocol names it in a header, and the Query protocol mostly in the body. */
  named: NamedAction | undefined;
  readonly #url: string;

  constructor(request: IncomingMessage) {
    this.#url = request.url as string;
    const mark = this.#url.indexOf('?');
    this.query = readForm(mark < 0 ? '' : this.#url.slice(mark + 1));
    if (protocolOf(request) === 'query') return;
    const [, inQuery] = this.query.find(([name]) => name.toLowerCase() === 'x-amz-target') ?? [];
    const target = String(request.headers['x-amz-target'] ?? inQuery);
    if (!target.startsWith(TARGET_PREFIX)) throw invalidAction(target);
    this.named = actionNamed(target.slice(TARGET_PREFIX.length));
  }

  /** Call it once. */
  read(body: string): NamedAction & { input: Fields } {
    let given: Fields;
    if (this.named) given = readJson(body);
    else {
      const form = [...this.query, ...readForm(body)];
      this.named = actionNamed(valueIn(form, 'Action'));
      given = readQuery(this.named.shape, form);
    }
    given.QueueUrl ??= queueInPath(this.#url);
    return { ...this.named, input: checkInput(this.named.shape, given) };
  }
}

function actionNamed(name: string | undefined): NamedAction {
  if (name === undefined) {
    throw new SqsError(
      'MissingAction',
      'An SQS request needs the parameter Action or the header X-Amz-Target. The native API is under /v1.',
    );
  }
  const shape = Object.hasOwn(ACTIONS, name) && SHAPES[name]?.input;
  if (!shape) throw invalidAction(name);
  return { name, action: ACTIONS[name] as Action<Fields>, shape };
}

const invalidAction = (name: string): SqsError =>
  new SqsError('InvalidAction', `The action ${shortened(name)} is not valid for this endpoint.`);
