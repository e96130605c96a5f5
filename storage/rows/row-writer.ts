import { type Deletion, writeDeletion } from './deletion.ts';
import type { KeyWindow } from './keys.ts';
import { type Output, sizeWidth } from './output.ts';
import {
  BOUNDARY,
  BOUNDARY_ABOVE,
  BOUNDARY_BELOW,
  CELL_NOTED,
  CELL_OWN_EXPIRY,
  CELL_OWN_TIMESTAMP,
  CELL_PATH,
  CELL_TOMBSTONE,
  emptyStamp,
  ROW_DELETED,
  ROW_EXPIRING,
  ROW_INSERTED,
  ROW_IRREGULAR,
  ROW_NOTED,
  type Stamp,
} from './row-format.ts';

/**
 * Encodes the numbers and flags of a row. The caller adds the bytes, as they come both whole and as ranges:
 * the sized key, `flags`, any sized note, `header`, then each `cell` followed by its sized path, sized note and value.
 */
export class RowWriter {
  payloadBytes = 0;
  hasCells = false;
  private readonly stamp = emptyStamp();
  private flagsAt = 0;
  private headerAt = 0;

  constructor(readonly out: Output) {}

  flags(keyBytes: number, noted: boolean): void {
    this.flagsAt = this.out.length;
    this.out.u8(noted ? ROW_NOTED : 0);
    this.payloadBytes = keyBytes;
    this.hasCells = false;
  }

  header(stamp: Stamp, inserted: boolean, deletion: Deletion | null): void {
    const { out } = this;
    this.stamp.high = stamp.high;
    this.stamp.low = stamp.low;
    this.stamp.ttl = stamp.ttl;
    this.stamp.expiresAt = stamp.expiresAt;
    out.bytes[this.flagsAt] |=
      (inserted ? ROW_INSERTED : 0) | (stamp.ttl > 0 ? ROW_EXPIRING : 0) | (deletion === null ? 0 : ROW_DELETED);
    this.headerAt = out.reserve(4);
    out.i64(stamp.high, stamp.low);
    if (stamp.ttl > 0) this.expiry(stamp);
    if (deletion !== null) writeDeletion(out, deletion);
  }

  cell(
    columnId: number,
    stamp: Stamp,
    tombstone: boolean,
    pathBytes: number,
    noteBytes: number,
    valueBytes: number,
  ): void {
    const { out } = this;
    const ownTimestamp = stamp.high !== this.stamp.high || stamp.low !== this.stamp.low;
    const ownExpiry = stamp.ttl !== this.stamp.ttl || stamp.expiresAt !== this.stamp.expiresAt;
    let flags =
      (tombstone ? CELL_TOMBSTONE : 0) | (ownTimestamp ? CELL_OWN_TIMESTAMP : 0) | (ownExpiry ? CELL_OWN_EXPIRY : 0);
    if (flags !== 0) out.bytes[this.flagsAt] |= ROW_IRREGULAR;
    let size = valueBytes + (ownTimestamp ? 8 : 0) + (ownExpiry ? 8 : 0);
    if (pathBytes > 0) {
      flags |= CELL_PATH;
      size += sizeWidth(pathBytes) + pathBytes;
    }
    if (noteBytes > 0) {
      flags |= CELL_NOTED;
      size += sizeWidth(noteBytes) + noteBytes;
    }
    const at = out.reserve(3);
    out.view.setUint16(at, columnId, true);
    out.bytes[at + 2] = flags;
    out.size(size);
    if (ownTimestamp) out.i64(stamp.high, stamp.low);
    if (ownExpiry) this.expiry(stamp);
    this.payloadBytes += pathBytes + valueBytes;
    this.hasCells = true;
  }

  end(): void {
    this.out.view.setInt32(this.headerAt, this.payloadBytes, true);
  }

  private expiry(stamp: Stamp): void {
    this.out.i32(stamp.ttl);
    this.out.i32(stamp.expiresAt);
  }
}

/** Writes the place where one range deletion gives way to another. Both sides are kept, for scans in reverse. */
export function writeBoundary(out: Output, key: KeyWindow, below: Deletion | null, above: Deletion | null): void {
  out.sizedRange(key, key.keyStart, key.keyEnd);
  out.u8(BOUNDARY | (below === null ? 0 : BOUNDARY_BELOW) | (above === null ? 0 : BOUNDARY_ABOVE));
  if (below !== null) writeDeletion(out, below);
  if (above !== null) writeDeletion(out, above);
}
