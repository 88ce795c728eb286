import pg from 'pg';

/** Runs one statement on a connection of its own. */
export async function sqlOnce(url, text, values = []) {
  const client = new pg.Client(url);
  client.on('error', () => {});
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

export async function dropDatabase(serverUrl, name) {
  // Only a superuser may force out an autovacuum worker; a plain drop asks it to leave.
  await sqlOnce(
    serverUrl,
    'select pg_terminate_backend(pid) from pg_stat_activity where datname = $1 and usesysid is not null',
    [name],
  );
  await sqlOnce(serverUrl, `drop database if exists ${name}`);
}
