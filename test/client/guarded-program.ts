// Runs one job, in a process whose end the test can watch:  guarded-program.ts SCENE QUEUE
import { Leasehold, Worker } from '../../src/client/index.ts';

const raise = (message) => {
  throw new Error(message);
};
const forEver = () => new Promise(() => {});

let release: () => void;
/** Resolves once the handler runs. What follows it is the program's own code. */
const started = new Promise((resolve) => {
  release = resolve;
});
const meanwhile = (act) => () => void started.then(act);
const listenFor = (event, then) => () =>
  process.on(event, (error) => then(console.log(`heard ${error.message}`)));
const strayRejection = () => void Promise.reject(new Error('of the handler'));
const strayThrow = () => setTimeout(() => raise('of the handler'));

const SCENES = {
  'own exception': { program: meanwhile(() => setTimeout(() => raise('of the program'))) },
  'own rejection': { program: meanwhile(() => raise('of the program')) },
  'own exit': { program: meanwhile(() => process.exit(4)) },
  'listener removed': {
    program() {
      process.on('unhandledRejection', raise).off('unhandledRejection', raise);
      meanwhile(() => raise('of the program'))();
    },
  },
  'stray throw': { handler: strayThrow },
  'stray throw, then own': {
    handler: strayThrow,
    afterOutcome: () => setTimeout(() => raise('of the program')),
  },
  'rejection listener': { handler: strayRejection, program: listenFor('unhandledRejection', () => {}) },
  'exiting listener': { handler: strayThrow, program: listenFor('uncaughtException', () => process.exit(5)) },
  unguarded: { handler: strayThrow, guardProcess: false },
};

const { program, handler, afterOutcome = () => worker.stop(), guardProcess } = SCENES[process.argv[2]];
const { exit } = process;
const worker = new Worker({
  client: new Leasehold(),
  queues: [process.argv[3]],
  stuckSeconds: 0,
  guardProcess,
  handler() {
    release();
    handler?.();
    return forEver();
  },
  onOutcome(_job, { kind, error }) {
    console.log(`${kind}: ${error.message}`);
    afterOutcome();
  },
});
const running = worker.run();
program?.();
await running;
if (process.exit === exit && process.listenerCount('uncaughtExceptionMonitor') === 0)
  console.log('guard removed');
