import type { Queryable } from '../../../db/database.ts';

const SHARE = {
  label: 'share_payload_limit',
  text: 'update leasehold.service set max_payload_bytes = $1 where max_payload_bytes <> $1',
};

/** `leasehold.enqueue` runs without the service, so it reads the configured limit from the database. */
export async function sharePayloadLimit(db: Queryable, bytes: number): Promise<void> {
  await db.query(SHARE, [bytes]);
}
