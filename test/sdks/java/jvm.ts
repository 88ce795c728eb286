import { delimiter, join } from 'node:path';
import { execute } from '../support/tools.ts';

/** These programs end before the optimising compiler or a parallel collector would pay. */
export const QUICK_START = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];

export const MAVEN_ENV = { MAVEN_OPTS: QUICK_START.join(' ') };

export const maven = (cwd, ...args) =>
  execute(['mvn', '--batch-mode', '--quiet', ...args], { cwd, env: MAVEN_ENV });

export const classPath = (...entries) => ['-cp', entries.join(delimiter)];

/** The installed SDK and the other libraries of the test programs. */
export const libraries = (folder) => join(folder, 'programs/target/dependency/*');
