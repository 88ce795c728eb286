import { error, type Finding, ok } from '../health/findings.ts';

const NAMES_SHOWN = 5;

/** Why an instance cannot serve a queue: it has no secret to sign with, or may not call the address. */
export type PushObstacle = 'secret' | 'address';

/** The queues with `push` that this instance knows of, each with what keeps it from being served. */
export type PushHealth = Map<string, PushObstacle | undefined>;

export function judgePush(health: PushHealth): Finding {
  const unsigned = namesWith(health, 'secret');
  if (unsigned) {
    return error(
      `This instance has no LEASEHOLD_SECRET to sign with, so it delivers nothing from ${unsigned}.`,
      'Set it to the value that the other instances have.',
    );
  }
  const refused = namesWith(health, 'address');
  if (refused) {
    return error(
      `Deliveries from ${refused} fail, because \`push.url\` leads to an address that is not public.`,
      'Correct the URL, or list its range in LEASEHOLD_PUSH_ALLOW.',
    );
  }
  return ok(`This instance delivers for ${health.size} ${health.size === 1 ? 'queue' : 'queues'}.`);
}

function namesWith(health: PushHealth, obstacle: PushObstacle): string {
  const names = [...health.keys()].filter((queue) => health.get(queue) === obstacle).sort();
  const others = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(', ') + (others > 0 ? ` and ${others} more` : '');
}
