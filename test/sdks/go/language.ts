import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execute } from '../support/tools.ts';
import { MISDEEDS } from './misdeeds.ts';
import { emptyFolder, go } from './tools.ts';

const program =
  (name) =>
  ({ folder }) => ({ Go: [join(folder, 'bin', name)] });

export default {
  /** `GOFLAGS=-race` puts the shared tests under the race detector. */
  async install({ clone, folder }) {
    const cwd = join(folder, 'programs');
    rmSync(cwd, { recursive: true, force: true });
    cpSync(join(clone, 'test/sdks/go/programs'), cwd, { recursive: true });
    await execute(['go', 'mod', 'edit', '-replace', `leasehold=${clone}/sdks/go`], { cwd });
    await execute(['go', 'build', '-o', join(folder, 'bin/'), './...'], { cwd });

    const ogen = emptyFolder('ogen');
    cpSync(join(clone, 'test/sdks/go/ogen'), ogen, { recursive: true });
    await go(ogen, 'tool', 'ogen', join(clone, 'openapi/openapi.json'));
    await go(ogen, 'build', '-o', join(folder, 'bin/ogen-client'));
  },
  workers: program('worker'),
  receivers: program('receiver'),
  producers: program('producer'),
  roundTrips: program('roundtrip'),
  handles: { Go: ['database/sql on pgx', 'database/sql on lib/pq', 'pgx'] },
  misdeeds: { Go: MISDEEDS },
};
