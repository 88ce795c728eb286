import { afterAll, onTestFinished, TestRunner } from 'vitest';

const forFile = [];

afterAll(async () => {
  const failures = [];
  for (const undo of forFile.reverse()) await (async () => undo())().catch((error) => failures.push(error));
  if (failures.length > 0) throw failures[0];
});

/** Undoes something, latest first: after the test if one is running, else after the file. */
export function cleanUp(undo) {
  if (TestRunner.getCurrentTest()) onTestFinished(undo);
  else forFile.push(undo);
}
