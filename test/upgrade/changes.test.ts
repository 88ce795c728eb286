import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeClusters, ownCluster } from '../deployment/servers.ts';
import { sqlOnce } from '../support/server.ts';
import { changedBuild, RELEASES, released, today } from './builds.ts';
import { rollOut } from './rollout.ts';

const FINISH = 'src/engine/transitions/finish.sql';
const REPEAT = 'src/engine/dispatch/repeat.sql';
const START = 'src/engine/dispatch/start.sql';
const LEASED = 'src/engine/dispatch/leased-jobs.ts';
const HEARTBEAT = 'src/engine/leases/heartbeat.sql';

/** The guide's diffs, as edits: each block has a file's path, lines to find, and lines to add after them. */
function editsOfGuide() {
  const guide = readFileSync('docs/adding-a-job-option.md', 'utf8');
  return [...guide.matchAll(/^```diff\n@@ (\S+)\n((?: .*\n)+)((?:\+.*\n)+)```/gm)].map(
    ([, path, found, added]) => {
      const [before, after] = [found, added].map((lines) => lines.replace(/^./gm, ''));
      return [path, before, () => before + after];
    },
  );
}

describeClusters("the next build goes in beside today's and the released ones", async () => {
  const cluster = await ownCluster();
  const earlier = [...(await Promise.all(RELEASES.map(released))), today];

  test('with a new parameter, a new result column, one more field in a leased job, and a changed body', async () => {
    const later = await changedBuild([
      [FINISH, /p_reaches text\[\] default null,/, '$& p_note text default null,'],
      ['src/engine/actions/patch.sql', 'Only a job that', 'Just a job that'],
      [REPEAT, 'returns table (', '$& place bigint,'],
      [REPEAT, 'select l.id,', 'select l.position, l.id,'],
      [START, 'leased_jobs as (', '$& places bigint[],'],
      [START, 'returning picked.rank,', '$& l.position,'],
      [START, 'select array_agg(rank),', 'select array_agg(position), array_agg(rank),'],
      [LEASED, 'interface LeasedColumns {', '$& readonly places: readonly string[];'],
      [LEASED, 'const job: ClaimedJob = {', '$& place: columns.places[n],'],
      ['src/push/request.ts', 'tags: job.tags,', '$& place: job.place,'],
      [
        'src/contract/claim.ts',
        "'A job that is leased to the caller.', {",
        '$& place: optional(Type.String()),',
      ],
    ]);
    expect(later.newMigrations).toEqual([]);
    const { api } = await rollOut(cluster, { earlier, later });

    await api.enqueue('new');
    const [job] = await api.claim('new');
    expect(job.place).toBe(job.id);
    expect((await api.send('PATCH', `/v1/jobs/${job.id}`, { priority: 1 })).body.detail).toContain(
      'Just a job',
    );
  });

  test("with the guide's new job option, and an index on it", async () => {
    const edits = editsOfGuide().filter(([path]) => path.startsWith('src/'));
    const index = [
      'src/db/tables/jobs.ts',
      /\[(?=\s*index\('jobs_by_parent)/,
      "[index('jobs_by_owner').on(t.owner), ",
    ];
    const later = await changedBuild([...edits, index]);
    expect(later.newMigrations).toEqual([
      `ALTER TABLE "leasehold"."jobs" ADD COLUMN "owner" text;
--> statement-breakpoint
CREATE INDEX CONCURRENTLY "jobs_by_owner" ON "leasehold"."jobs" USING btree ("owner");
`,
    ]);

    const { api, database } = await rollOut(cluster, { earlier, later, pooled: true });
    const fromSql = async (options) =>
      (
        await sqlOnce(database.applicationUrl, `select leasehold.enqueue('new', null, $1) as id`, [options])
      )[0].id;
    for (const id of [await api.enqueue('new', { owner: 'billing' }), await fromSql({ owner: 'billing' })]) {
      expect(await api.job(id)).toMatchObject({ owner: 'billing' });
    }
    expect(await api.job(await api.enqueue('new'))).toMatchObject({ owner: null });
    await expect(api.enqueue('new', { owner: '' })).rejects.toThrow(/400.*owner/);
    await expect(fromSql({ owner: '' })).rejects.toThrow(
      'options.owner must be a string of 1 to 255 characters',
    );
  });
});

test('callers that no longer match their functions do not compile', async () => {
  const failure = await changedBuild([
    // An optional argument that is spread into the call, a new required one, a column's name, and a column's type.
    [HEARTBEAT, /\bp_reaches\b/g, 'p_patterns'],
    [
      'src/engine/actions/retry.sql',
      'p_ids bigint[], p_reach text default null, p_from_step',
      'p_cause text, $&',
    ],
    [REPEAT, 'lease_token uuid', 'token uuid'],
    [START, 'costs bigint[]', 'costs float8[]'],
  ]).then(
    () => expect.unreachable(),
    (error) => error.message,
  );
  const files = new Set(failure.match(/^src\/\S+\.ts(?=\(.*error TS)/gm));
  expect([...files].sort()).toEqual([
    'src/engine/actions/retry.ts',
    'src/engine/dispatch/follow-routes.ts',
    'src/engine/dispatch/lease.ts',
    'src/engine/dispatch/one-trip.ts',
    'src/engine/dispatch/repeat.ts',
    'src/engine/enqueue/hand-over.ts',
    'src/engine/leases/heartbeat.ts',
    'src/sqs/messages/fifo.ts',
  ]);
});
