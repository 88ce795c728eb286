import { BINARIES, execute, PROGRAMS, PYTHON } from './tools.ts';

const goBuild = (module, ...args) => ['go', '-C', module, 'build', '-o', ...args];

/** After generating, each SDK is installed the way that its users are told to. */
const INSTALL = {
  python: [[PYTHON, '-m', 'pip', 'install', '--quiet', './sdks/python']],
  go: [
    goBuild(`${PROGRAMS}/go`, `${BINARIES}/`, './...'),
    goBuild('examples/polyglot/go', `${BINARIES}/polyglot`),
  ],
  java: [['mvn', '--batch-mode', '--quiet', '--file', 'sdks/java/pom.xml', 'dependency:copy-dependencies']],
  typescript: [],
};

export default async function build() {
  const builds = Object.entries(INSTALL).map(async ([language, commands]) => {
    process.stdout.write(await execute(['bash', 'sdks/generate.sh', language]));
    for (const command of commands) await execute(command);
  });
  const failed = (await Promise.allSettled(builds)).find(({ status }) => status === 'rejected');
  if (failed) throw failed.reason;
}
