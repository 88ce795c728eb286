import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { accepts, freePort, type Server, startServer } from './children.ts';
import { BENCH_FOLDER } from './environment.ts';

const FOLDER = join(BENCH_FOLDER, 'elasticmq');
const CLASS_PATH = join(FOLDER, 'target/class-path');
/** A heap that never has to grow, and the collector with the most throughput. */
const JVM_FLAGS = ['-Xms2g', '-Xmx2g', '-XX:+UseParallelGC'];

let classPath: string | undefined;

function fetchJars(): string {
  const goal = ['dependency:build-classpath', `-Dmdep.outputFile=${CLASS_PATH}`];
  execFileSync('mvn', ['--quiet', '--batch-mode', ...goal], { cwd: FOLDER, stdio: 'inherit' });
  return readFileSync(CLASS_PATH, 'utf8');
}

/** With `stored`, messages also go to its H2 database, with that database's defaults. */
export async function startElasticMq(folder: string, stored: boolean): Promise<Server & { url: string }> {
  classPath ??= fetchJars();
  const port = await freePort();
  const settings = {
    'node-address.host': '127.0.0.1',
    'node-address.port': port,
    'rest-sqs.bind-hostname': '127.0.0.1',
    'rest-sqs.bind-port': port,
    'rest-stats.enabled': false,
    'messages-storage.enabled': stored,
    'messages-storage.uri': `jdbc:h2:${mkdtempSync(join(folder, 'elasticmq-'))}/messages`,
  };
  const flags = Object.entries(settings).map(([name, value]) => `-D${name}=${value}`);
  const args = [...JVM_FLAGS, ...flags, '-cp', classPath, 'org.elasticmq.server.Main'];
  const log = join(folder, `elasticmq-${port}.log`);
  const server = await startServer('java', args, { log, probe: () => accepts(port) });
  return { ...server, url: `http://127.0.0.1:${port}` };
}
