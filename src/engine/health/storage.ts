import type { Queryable } from '../../db/database.ts';
import { sqlFunction } from '../../db/functions/call.ts';

export interface TableFigures {
  readonly name: string;
  readonly liveRows: number;
  readonly deadRows: number;
  readonly tableBytes: number;
  readonly indexBytes: number;
  /** Null if it has never been vacuumed. */
  readonly secondsSinceVacuum: number | null;
}

const readTables = sqlFunction('table_figures').as<TableFigures>();

export function tableFigures(db: Queryable): Promise<TableFigures[]> {
  return readTables(db, {});
}

export interface OldestSnapshot {
  /** Only of the holders whose start the service's role may see. */
  readonly seconds: number;
  /** Of every holder. */
  readonly transactions: number;
  readonly holder: string | null;
}

const readSnapshot = sqlFunction('oldest_snapshot').as<OldestSnapshot>();

export function oldestSnapshot(db: Queryable): Promise<OldestSnapshot> {
  return readSnapshot(db, {});
}
