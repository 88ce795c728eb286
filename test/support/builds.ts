import { buildOf, readSources, thisBuild } from '../../src/db/functions/build.ts';

/** This build with one more function, which makes it another. `migrations` is added to the number that it knows. */
export function laterBuild({ name = 'later', migrations = 0 } = {}) {
  const added = `create function leasehold.${name}() returns integer language sql as $$ select 1 $$;`;
  return buildOf(readSources().set('later.sql', added), thisBuild().migrations + migrations);
}
