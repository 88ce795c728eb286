/** What must be the same for one PGlite to open the data folder of another. */
export const EMBEDDED_FORMAT = `select current_setting('server_version_num')::int / 10000 as major,
  pg_control_version as control, catalog_version_no as catalog from pg_control_system()`;
