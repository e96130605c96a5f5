// A row is the same bytes in the log, the memtable and an SSTable. docs/storage.md has the layout.

/** The row lives, even without cells, from its timestamp until its expiry. */
export const ROW_INSERTED = 0x01;
export const ROW_EXPIRING = 0x02;
export const ROW_DELETED = 0x04;
export const ROW_NOTED = 0x08;
/** Some cell is a tombstone, or has a timestamp or expiry other than the row's. */
export const ROW_IRREGULAR = 0x10;
/** Not a row but a boundary: from its key on, another range deletion is in force. */
export const BOUNDARY = 0x80;
export const BOUNDARY_BELOW = 0x01;
export const BOUNDARY_ABOVE = 0x02;

/** A tombstone's own expiry is the time of its deletion. One without a path hides its column's elements too. */
export const CELL_TOMBSTONE = 0x01;
export const CELL_OWN_TIMESTAMP = 0x02;
export const CELL_OWN_EXPIRY = 0x04;
export const CELL_PATH = 0x08;
export const CELL_NOTED = 0x10;

export const MAX_COLUMN_ID = 0xffff;

/** When something was written, and when it ends. Without a TTL, both `ttl` and `expiresAt` are 0. */
export interface Stamp {
  high: number;
  low: number;
  ttl: number;
  expiresAt: number;
}

export function emptyStamp(): Stamp {
  return { high: 0, low: 0, ttl: 0, expiresAt: 0 };
}
