import { delimiter, join } from 'node:path';
import { execute, folderOf } from '../support/tools.ts';

/** These programs end before the optimising compiler or a parallel collector would pay. */
export const QUICK_START = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];

export const MAVEN_ENV = { MAVEN_OPTS: QUICK_START.join(' ') };

export const maven = (cwd, ...args) =>
  execute(['mvn', '--batch-mode', '--quiet', ...args], { cwd, env: MAVEN_ENV });

/** The installed SDK and the other libraries of the test programs. */
const LIBRARIES = join(folderOf('java'), 'programs/target/dependency/*');

export const classPath = (classes, libraries = LIBRARIES) => ['-cp', `${classes}${delimiter}${libraries}`];

/** Compiles into the folder, against the installed SDK. */
export function javac(folder, ...args) {
  const flags = [...QUICK_START.map((flag) => `-J${flag}`), '-encoding', 'UTF-8'];
  return execute(['javac', ...flags, ...classPath(folder), '-d', folder, ...args]);
}
