import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { installPackage } from '../package/install.ts';
import { execute, inRepository, NODE } from '../support/tools.ts';
import { MISDEEDS } from './misdeeds.ts';
import { compile, writeManifest } from './project.ts';

const PACKAGES = [
  'zod',
  'valibot',
  'pg',
  '@types/pg',
  '@types/node',
  '@opentelemetry/api',
  '@opentelemetry/sdk-trace-node',
];

async function buildPrograms(clone, folder) {
  // npm would take the last run's package, which has the same version, for the new one.
  for (const old of [
    'programs',
    'package-lock.json',
    'node_modules/leasehold-client',
    'node_modules/.package-lock.json',
  ]) {
    rmSync(join(folder, old), { recursive: true, force: true });
  }
  writeManifest(folder, PACKAGES);
  await installPackage({ clone, project: folder });
  cpSync(inRepository('test/sdks/typescript/programs'), join(folder, 'programs'), { recursive: true });
  await compile(join(folder, 'programs'));
}

export default {
  async install({ clone, folder }) {
    await Promise.all([buildPrograms(clone, folder), execute(['bash', 'sdks/generate.sh', 'typescript'])]);
  },
  workers: ({ folder }) => ({ TypeScript: [process.execPath, join(folder, 'programs/worker.js')] }),
  receivers: ({ folder }) => ({ TypeScript: [process.execPath, join(folder, 'programs/receiver.js')] }),
  producers: ({ folder }) => ({ TypeScript: [process.execPath, join(folder, 'programs/producer.js')] }),
  roundTrips: () => ({ TypeScript: [...NODE, inRepository('test/sdks/typescript/generated/round-trip.ts')] }),
  handles: { TypeScript: ['pg'] },
  misdeeds: { TypeScript: MISDEEDS },
};
