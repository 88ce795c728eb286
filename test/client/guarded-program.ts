// Runs one job, in a process whose end the test can watch:  guarded-program.ts SCENE QUEUE
import { once } from 'node:events';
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
const heard = new EventTarget();
const goOn = () => heard.dispatchEvent(new Event('heard'));
const untilHeard = () => once(heard, 'heard');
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
  'rejection listener': {
    handler: strayRejection,
    program: listenFor('unhandledRejection', goOn),
    ending: untilHeard,
  },
  'exception listener': {
    handler: strayThrow,
    program: listenFor('uncaughtException', goOn),
    ending: untilHeard,
  },
  'exiting rejection listener': {
    handler: strayRejection,
    program: listenFor('unhandledRejection', () => process.exit(5)),
  },
  'exiting listener': { handler: strayThrow, program: listenFor('uncaughtException', () => process.exit(5)) },
  'stop and exit': {
    handler() {
      void worker.stop();
      process.exit(6);
    },
  },
  'signal listener of a handler': {
    handler() {
      process.once('SIGTERM', () => process.exit(7));
      process.kill(process.pid, 'SIGTERM');
    },
  },
  'unguarded beside a guarded worker': {
    handler: strayThrow,
    guardProcess: false,
    program: () => new Worker({ client: new Leasehold(), queues: ['idle'], handler() {} }).run(),
  },
};

const scene = SCENES[process.argv[2]];
const { program, handler, ending = forEver, afterOutcome = () => worker.stop(), guardProcess } = scene;
const { exit } = process;
const worker = new Worker({
  client: new Leasehold(),
  queues: [process.argv[3]],
  stuckSeconds: 0,
  guardProcess,
  handler() {
    release();
    handler?.();
    return ending();
  },
  onOutcome(_job, { kind, error }) {
    console.log(error ? `${kind}: ${error.message}` : kind);
    afterOutcome();
  },
});
const running = worker.run();
program?.();
await running;
if (process.exit === exit && process.listenerCount('uncaughtExceptionMonitor') === 0)
  console.log('guard removed');
