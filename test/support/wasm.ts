/**
 * V8 optimises the embedded database's WebAssembly while it starts, which takes a third of the start's processor time.
 * A test's database is gone before that pays, so this leaves it to the code that stays busy.
 */
export const PATIENT_WASM = '--wasm-tiering-budget=1000000000';

// NODE_OPTIONS refuses that flag, but may name a module that sets it.
const setter = `import { setFlagsFromString } from "node:v8"; setFlagsFromString("${PATIENT_WASM}");`;

/** For the environment of a process that opens an embedded database. */
export const PATIENT_WASM_ENV = {
  NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} --import=data:text/javascript,${encodeURIComponent(setter)}`,
};
