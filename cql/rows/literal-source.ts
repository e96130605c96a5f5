import { ByteWriter, viewOf } from '../bytes/byte-writer.ts';
import { compareInt64, type Int64 } from '../bytes/int64.ts';
import { partitionKey } from '../keys/partition-key.ts';
import { fieldPath, pathCodecOf } from '../keys/path.ts';
import { isKeyList } from '../restrictions/partitions.ts';
import { compareKeys, isInSlices } from '../restrictions/slices.ts';
import type { Column, Table } from '../schema/model.ts';
import { splitElements, splitEntries, splitFields } from '../types/composite.ts';
import { EMPTY, encodeInt } from '../types/scalars.ts';
import { type CqlType, isMultiCell, type Value } from '../types/type.ts';
import { clusteringCodecFor } from './row-window.ts';
import {
  CONTINUE,
  type PartitionKey,
  type RowSource,
  type RowVisitor,
  type Scan,
  type Slice,
  STOP,
  type Step,
  type StoredRow,
} from './source.ts';

/** One wire value for each of `table.columns`. The table has no static column. */
type Row = readonly Value[];

export interface LazyPartition {
  readonly key: PartitionKey;
  /** In any order. It may give more rows than the slices hold. */
  rows(slices: readonly Slice[]): readonly Row[];
}

interface Cell {
  readonly path: Uint8Array;
  readonly note: Uint8Array | null;
  readonly value: Uint8Array;
}

const NO_TIMESTAMP: Int64 = { high: 0, low: 0 };
const NO_CELLS: readonly number[] = [];

/** Rows held in memory, in any order. */
export function literalSource(table: Table, rows: readonly Row[]): RowSource {
  const partitions = new Map<string, { key: PartitionKey; held: Row[] }>();
  for (const values of rows) {
    const key = partitionKey(values.slice(0, table.partitionKeyCount) as Uint8Array[]);
    const partition = partitions.get(nameOf(key)) ?? { key, held: [] };
    partitions.set(nameOf(key), partition);
    partition.held.push(values);
  }
  return lazySource(
    table,
    Array.from(partitions.values(), ({ key, held }) => ({ key, rows: () => held })),
  );
}

/** Partitions, in any order, whose rows are made only if a scan reaches them. */
export function lazySource(table: Table, partitions: readonly LazyPartition[]): RowSource {
  return {
    scan: (scan, visitor) => {
      for (const partition of partitionsOf(scan, partitions)) {
        if (visit(table, partition, scan.reversed, visitor) === STOP) return;
      }
    },
  };
}

function nameOf({ key }: PartitionKey): string {
  return Buffer.from(key).toString('latin1');
}

function clusteringValues(table: Table, values: Row): Uint8Array[] {
  return values.slice(table.partitionKeyCount, table.partitionKeyCount + table.clusteringCount) as Uint8Array[];
}

function partitionsOf({ partitions: wanted }: Scan, partitions: readonly LazyPartition[]): LazyPartition[] {
  if (isKeyList(wanted)) {
    const byKey = new Map(partitions.map((partition) => [nameOf(partition.key), partition]));
    return wanted.flatMap((key) => byKey.get(nameOf(key)) ?? []);
  }
  const compare = (a: PartitionKey, b: PartitionKey): number => compareInt64(a, b) || compareKeys(a.key, b.key);
  return partitions
    .filter(({ key }) => compare(key, wanted.from) >= 0 && compareInt64(key, wanted.through) <= 0)
    .sort((a, b) => compare(a.key, b.key));
}

function visit(table: Table, partition: LazyPartition, reversed: boolean, visitor: RowVisitor): Step {
  const { high, low, key: bytes } = partition.key;
  const view = viewOf(bytes);
  const slices = visitor.beginPartition({ high, low, bytes, view, keyStart: 0, keyEnd: bytes.length, staticRow: null });
  const wanted = partition
    .rows(slices)
    .map((values) => ({ key: clusteringCodecFor(table).key(clusteringValues(table, values)), values }))
    .filter((row) => isInSlices(row.key, slices))
    .sort((a, b) => (reversed ? compareKeys(b.key, a.key) : compareKeys(a.key, b.key)));
  for (const row of wanted) {
    const step = visitor.row(new LiteralRow(table, row.key, row.values));
    if (step === STOP) return STOP;
    if (step !== CONTINUE) break;
  }
  return visitor.endPartition();
}

class LiteralRow implements StoredRow {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  readonly keyStart = 0;
  readonly keyEnd: number;
  readonly keyNoteStart: number;
  readonly keyNoteEnd: number;
  readonly payloadBytes: number;
  pathStart = 0;
  pathEnd = 0;
  pathNoteStart = 0;
  pathNoteEnd = 0;
  valueStart = 0;
  valueEnd = 0;
  /** By column id: where each cell's path, note and value start, and at last where the column ends. */
  private readonly offsetsByColumn = new Map<number, readonly number[]>();
  private offsets = NO_CELLS;
  private nextOffset = 0;

  constructor(table: Table, key: Uint8Array, values: Row) {
    const out = new ByteWriter();
    out.raw(key);
    this.keyEnd = this.keyNoteStart = out.length;
    out.raw(clusteringCodecFor(table).note(clusteringValues(table, values)) ?? EMPTY);
    this.keyNoteEnd = out.length;
    table.columns.forEach((column, index) => {
      const value = values[index];
      if (column.kind === 'regular' && value !== null) this.store(column, value, out);
    });
    this.bytes = out.bytes;
    this.view = out.view;
    this.payloadBytes = out.length;
  }

  seekColumn(columnId: number): boolean {
    this.offsets = this.offsetsByColumn.get(columnId) ?? NO_CELLS;
    this.nextOffset = 0;
    return this.nextCell();
  }

  nextCell(): boolean {
    const { offsets, nextOffset } = this;
    if (nextOffset + 3 >= offsets.length) return false;
    this.pathStart = offsets[nextOffset];
    this.pathEnd = this.pathNoteStart = offsets[nextOffset + 1];
    this.pathNoteEnd = this.valueStart = offsets[nextOffset + 2];
    this.valueEnd = offsets[nextOffset + 3];
    this.nextOffset += 3;
    return true;
  }

  cellTimestamp(): Int64 {
    return NO_TIMESTAMP;
  }

  cellExpiresAt(): number {
    return 0;
  }

  private store(column: Column, whole: Uint8Array, out: ByteWriter): void {
    const offsets = [out.length];
    for (const { path, note, value } of cellsOf(column.type, whole)) {
      for (const part of [path, note ?? EMPTY, value]) {
        out.raw(part);
        offsets.push(out.length);
      }
    }
    this.offsetsByColumn.set(column.id, offsets);
  }
}

function cellsOf(type: CqlType, whole: Uint8Array): Cell[] {
  if (!isMultiCell(type)) return [{ path: EMPTY, note: null, value: whole }];
  if (type.kind === 'list') {
    return splitElements(whole).map((value, index) => ({ path: encodeInt(index), note: null, value }));
  }
  if (type.kind === 'udt') {
    return splitFields(whole).flatMap((value, index) => (value ? [{ path: fieldPath(index), note: null, value }] : []));
  }
  const paths = pathCodecOf(type.kind === 'map' ? type.key : type.element);
  const entries = type.kind === 'map' ? splitEntries(whole) : splitElements(whole).map((key) => [key, EMPTY]);
  return entries.map(([key, value]) => ({ path: paths.path(key), note: paths.note(key), value }));
}
