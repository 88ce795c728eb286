import { withService } from '../support/service.ts';
import { printTable } from '../support/table.ts';
import { catalog, MIB, OVERSIZE_KIB } from './catalog.ts';
import { stretches } from './progress.ts';
import { MEMORY_KIB, type Run, reprocess, WORKERS } from './reprocess.ts';

await withService(async ({ client }) => {
  const versions = catalog({ modules: 1200, largeVersions: 200 });
  console.log(`${versions.length} versions, ${WORKERS} workers with ${MEMORY_KIB / MIB} MiB each.\n`);
  const runs = [await reprocess(client, versions, false), await reprocess(client, versions, true)];

  const seconds = (value = Number.NaN): string => `${value.toFixed(1)} s`;
  const row = (label: string, measure: (run: Run) => string | number): (string | number)[] => [
    label,
    ...runs.map(measure),
  ];
  const heading = ['plain order', 'cost and shuffle'];
  printTable([
    ['', ...heading],
    row('Jobs shed', ({ shed }) => shed),
    row('Most memory asked of a busy worker', ({ peakKib }) => `${Math.ceil(peakKib / MIB)} MiB`),
    row('Latest versions done after', ({ done }) => seconds(done.findLast(({ isLatest }) => isLatest)?.at)),
    row('The 150 MiB version done after', ({ done }) =>
      seconds(done.find(({ kib }) => kib === OVERSIZE_KIB)?.at),
    ),
    row('All done after', ({ done }) => seconds(done.at(-1)?.at)),
  ]);

  const tenths = runs.map((run) =>
    stretches(run, 10).map((tenth) => `${tenth.mib} MiB in ${seconds(tenth.seconds)}`),
  );
  printTable([
    ['Tenth of the jobs', ...heading],
    ...Array.from({ length: 10 }, (_, index) => [
      String(index + 1),
      ...tenths.map((column) => column[index] ?? ''),
    ]),
  ]);
});
