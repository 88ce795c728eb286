import Type, { type Static } from 'typebox';
import { DEFAULTS } from './defaults.ts';
import { named, optional, seconds, text } from './fields.ts';
import { LIMITS } from './limits.ts';
import { concurrency } from './throttles.ts';

const bounds = {
  concurrency: optional(
    concurrency(`The most deliveries at once, over all instances. Default ${DEFAULTS.push.concurrency}.`),
  ),
  timeoutSeconds: optional(
    seconds(
      `The longest that a delivery may take, up to the end of its answer. Default ${DEFAULTS.push.timeoutSeconds}.`,
      0.001,
      LIMITS.leaseSeconds,
    ),
  ),
};

export const NewPush = named('NewPush', "Makes the service a queue's worker: it POSTs each job to a URL.", {
  url: Type.String({
    maxLength: LIMITS.urlLength,
    description: 'An `http` or `https` URL. A user and password in it are sent as Basic authentication.',
  }),
  ...bounds,
});
export type NewPush = Static<typeof NewPush>;

export const Push = named('Push', "How the service delivers a queue's jobs.", {
  url: optional(text('Where to. It may hold a token, so only an `admin` key is shown it.')),
  ...bounds,
});
export type Push = Static<typeof Push>;

export const PushSecret = named('PushSecret', "What a queue's deliveries are signed with.", {
  secret: text('`whsec_` and the key in base64, as Standard Webhooks libraries take it.'),
});
export type PushSecret = Static<typeof PushSecret>;
