import { setTimeout as pause } from 'node:timers/promises';

const restartAfter =
  (signal) =>
  async ({ process }) => {
    await process.end(signal);
    await process.start();
  };

async function freeze({ process }, ms) {
  process.signal('SIGSTOP');
  await pause(ms);
  process.signal('SIGCONT');
}

async function cut(proxy, ms) {
  proxy.refuse();
  await pause(ms / 4);
  proxy.restore();
}

/** It lasts until a silent connection has surely been used, so that the next fault cannot put off the time-out. */
async function silence(proxy) {
  proxy.halfOpen();
  await pause(500);
}

/** The next answer to a claim, an enqueue and a lease call, and the next that the database gives with a row. */
async function loseAnswers({ front, back }, ms, { again }) {
  const traps = [
    ...['"leaseToken"', '"duplicate"', '"state"'].map(front.cutOnAnswer),
    back.cutOnAnswer('SELECT 1'),
  ];
  // A trap stays set until it springs, which may be after the fault has been counted.
  await Promise.race([Promise.all(traps.map((sprung) => sprung.then(again))), pause(ms)]);
}

function failOver(database, ms, { rig, over }) {
  return database.failOver(300 + ms / 8, (url) => {
    for (const { back } of rig.instances) back.retarget(url);
    over();
  });
}

function anInstance(rig, { victim, sheltered }) {
  const choices = rig.instances.filter((instance) => !sheltered || instance !== rig.bystandersInstance);
  return [choices[victim % choices.length]];
}
const aWorker = (rig, { victim }) => [rig.workers[victim % rig.workers.length]];
const theDatabase = (rig) => [rig.database];

/** For new connections to be made, and for calls that failed to be repeated. */
const RECOVERY_MS = 1000;
/** Only a time-out tells that a connection is silent. The bystander's and an instance's are both this long. */
const TIMEOUT_MS = 4000;

/** Each strikes its `victims` one after another, and leaves them running again. It is felt for `afterMs` more. */
const FAULTS = {
  'instance killed': { victims: anInstance, strike: restartAfter('SIGKILL'), copies: 2 },
  'instance frozen': { victims: anInstance, strike: freeze },
  'worker killed': { victims: aWorker, strike: restartAfter('SIGKILL'), copies: 2 },
  'worker frozen': { victims: aWorker, strike: freeze },
  'clients cut': { victims: anInstance, strike: ({ front }, ms) => cut(front, ms) },
  'clients half-open': {
    victims: anInstance,
    strike: ({ front }) => silence(front),
    afterMs: TIMEOUT_MS + RECOVERY_MS,
  },
  'database cut': { victims: anInstance, strike: ({ back }, ms) => cut(back, ms) },
  // A statement may be sent on one silent connection just before the time-out of another retires them all.
  'database half-open': {
    victims: anInstance,
    strike: ({ back }) => silence(back),
    afterMs: 2 * TIMEOUT_MS + RECOVERY_MS,
  },
  'answers lost': { victims: anInstance, strike: loseAnswers },
  'database crash': { victims: theDatabase, strike: (database) => database.crash(), heavy: true },
  failover: { victims: theDatabase, strike: failOver, heavy: true },
  'rolling restart': { victims: (rig) => rig.instances, strike: restartAfter('SIGTERM'), heavy: true },
};

export const FAULT_KINDS = Object.keys(FAULTS);

const SHELTER_MS = 20_000;
const SHELTERED_SHARE = 0.6;
/** Of each light kind in a round. Those that start a process, which takes seconds, have fewer `copies`. */
const COPIES = 6;

/**
 * Dealt in rounds. The first has every kind once; later ones have more of the light kinds. A round begins with
 * faults that are `sheltered`: they spare the bystander's instance and the database, so that it can be judged.
 */
export function planFaults(count, kinds, random) {
  const heavy = kinds.filter((kind) => FAULTS[kind].heavy);
  const light = kinds.filter((kind) => !FAULTS[kind].heavy);
  const plan = [];
  const deal = (deck, meanGapMs, sheltered) => {
    for (const kind of deck) {
      const gapMs = Math.round((meanGapMs * random.between(25, 175)) / 100);
      plan.push({ kind, victim: random.between(0, 999), ms: random.between(300, 3500), gapMs, sheltered });
    }
  };
  while (plan.length < count) {
    const copiesOf = (kind) => Array(plan.length === 0 ? 1 : (FAULTS[kind].copies ?? COPIES)).fill(kind);
    const deck = random.shuffled(light.flatMap(copiesOf));
    const sheltered = deck.splice(0, deck.length * SHELTERED_SHARE);
    deal(sheltered, SHELTER_MS / sheltered.length, true);
    deal(random.shuffled([...deck, ...heavy]), 800, false);
  }
  return plan.slice(0, count);
}

/**
 * `strike` inflicts a fault. Faults overlap, but those on one victim wait their turn. `shelter` waits until the
 * bystander's instance and the database are rid of theirs. `onOutage` is told of each span of time in which a
 * victim could not be relied on.
 */
export function striker(rig, { onStruck, onOutage }) {
  const busy = new Map();

  async function strikeOne(victim, { kind, ms }) {
    const { strike, afterMs = RECOVERY_MS } = FAULTS[kind];
    const note = (from, until) => onOutage({ kind, victim: victim.name, from, to: until + afterMs });
    const from = Date.now();
    let until: number | undefined;
    const over = () => {
      until ??= Date.now();
    };
    await strike(victim, ms, { rig, over, again: () => note(Date.now(), Date.now()) });
    over();
    note(from, until);
  }

  async function strike(fault) {
    const victims = FAULTS[fault.kind].victims(rig, fault);
    let began: Date | undefined;
    for (const one of victims) {
      const healed = Promise.resolve(busy.get(one)).then(() => {
        began ??= new Date();
        return strikeOne(one, fault);
      });
      busy.set(one, healed);
      await healed;
    }
    onStruck({ kind: fault.kind, victims: victims.map(({ name }) => name), began, ended: new Date() });
  }

  const shelter = () => Promise.all([rig.database, rig.bystandersInstance].map((victim) => busy.get(victim)));
  return { strike, shelter };
}
