import { ne } from 'drizzle-orm';
import type { Queryable } from '../../db/database.ts';
import { service } from '../../db/tables/index.ts';

/** `leasehold.enqueue` runs without the service, so it reads the configured limit from the database. */
export async function sharePayloadLimit(db: Queryable, bytes: number): Promise<void> {
  await db.orm('share_payload_limit', (orm) =>
    orm.update(service).set({ maxPayloadBytes: bytes }).where(ne(service.maxPayloadBytes, bytes)),
  );
}
