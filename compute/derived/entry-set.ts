import type { Int64 } from '../../cql/bytes/int64.ts';
import { sameBytes } from '../../cql/types/compare.ts';
import { NO_KEY } from '../../storage/rows/keys.ts';
import type { RecordBuilder } from '../../storage/rows/record-builder.ts';
import type { RowReader } from '../../storage/rows/row-reader.ts';
import type { MergedPartition } from '../../storage/scan/merger.ts';
import type { Derive, Entries, Entry } from './derivation.ts';
import { ENTRY_COLUMN } from './view-derivation.ts';

/** What an entry takes in a log record beside its keys and value. */
const ENTRY_OVERHEAD_BYTES = 56;
/** Up to here a loop beats making a Buffer. */
const LOOP_STRING_BYTES = 12;

/** In place of a value that was not kept. No entry expires then, so it counts as changed. */
const FORGOTTEN = { value: NO_KEY, expiresAt: -1 };

/** The entries that some rows give. */
export class EntrySet implements Entries {
  sizeBytes = 0;
  /** Why each row that was left out has no entry. */
  readonly leftOut: string[] = [];
  private readonly entries = new Map<string, Entry>();

  /** Past `valuesUpToBytes`, it keeps only keys, which is enough for the `before` of `writeChanges`. */
  constructor(private readonly valuesUpToBytes = Infinity) {}

  addRow(derivers: readonly Derive[], partition: MergedPartition, row: RowReader | null): void {
    for (const derive of derivers) derive(partition, row, this);
  }

  /** Writes what turns `before` into these. The timestamp is the shard's own, so the last change always wins. */
  writeChanges(before: EntrySet, record: RecordBuilder, timestamp: Int64, nowSeconds: number): void {
    record.stamp(timestamp, nowSeconds, 0);
    for (const [name, { tableId, partition, key }] of before.entries) {
      if (this.entries.has(name)) continue;
      record.partition(tableId, partition);
      record.deleteRow(key);
    }
    for (const [name, entry] of this.entries) {
      const old = before.entries.get(name);
      if (
        old?.expiresAt === entry.expiresAt &&
        sameBytes(old.value, entry.value) &&
        entry.note === null &&
        old.note === null
      ) {
        continue;
      }
      record.stamp(timestamp, nowSeconds, entry.expiresAt === 0 ? 0 : entry.expiresAt - nowSeconds);
      record.partition(entry.tableId, entry.partition);
      record.row(entry.key, entry.note, false);
      record.cell(ENTRY_COLUMN, entry.value);
    }
  }

  /** Two elements of a collection may give the same entry. It then lasts as long as either. */
  add(entry: Entry): void {
    const name = `${entry.tableId}/${entry.partition.key.length}/${binary(entry.partition.key)}${binary(entry.key)}`;
    const twin = this.entries.get(name);
    if (twin !== undefined && (twin.expiresAt || Infinity) >= (entry.expiresAt || Infinity)) return;
    const isKept = entry.value.length === 0 || this.sizeBytes + entry.value.length <= this.valuesUpToBytes;
    const kept = isKept ? entry : { ...entry, ...FORGOTTEN };
    this.entries.set(name, kept);
    this.sizeBytes += name.length + kept.value.length + ENTRY_OVERHEAD_BYTES;
  }

  leaveOut(reason: string): void {
    this.leftOut.push(reason);
  }
}

/** Bytes as a string, for the key of a Map. */
export function binary(bytes: Uint8Array, start = 0, end = bytes.length): string {
  if (end - start > LOOP_STRING_BYTES)
    return Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start).toString('latin1');
  let text = '';
  for (let at = start; at < end; at++) text += String.fromCharCode(bytes[at]);
  return text;
}
