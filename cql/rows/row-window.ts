import { ByteWriter } from '../bytes/byte-writer.ts';
import { type ClusteringCodec, clusteringCodecOf } from '../keys/clustering.ts';
import { componentEnd, componentStart } from '../keys/partition-key.ts';
import { derived } from '../schema/lookup.ts';
import { type Column, clusteringOf, type Table } from '../schema/model.ts';
import { copyOf, EMPTY } from '../types/scalars.ts';
import { isMultiCell, type Value } from '../types/type.ts';
import { type CellJoiner, cellJoinerOf, writeCell } from './cells.ts';
import type { StoredPartition, StoredRow } from './source.ts';

const SINGLE_CELL = 0;
const MANY_CELLS = 1;
const CLUSTERING = 2;
const WHOLE_PARTITION_KEY = 3;
const PARTITION_KEY_COMPONENT = 4;

/** Where a column's value is found, worked out at plan time. */
export interface Field {
  readonly column: Column;
  readonly storage: number;
  readonly id: number;
  readonly position: number;
  readonly isStatic: boolean;
  readonly clustering: ClusteringCodec;
  readonly joinCells: CellJoiner;
}

const scratch = new ByteWriter();

export const clusteringCodecFor = derived((table: Table) => clusteringCodecOf(clusteringOf(table)));

export function fieldOf(table: Table, column: Column): Field {
  return {
    column,
    storage: storageOf(table, column),
    id: column.id,
    position: column.position,
    isStatic: column.kind === 'static',
    clustering: clusteringCodecFor(table),
    joinCells: cellJoinerOf(column.type),
  };
}

export function isRegularCell({ storage, isStatic }: Field): boolean {
  return storage === SINGLE_CELL && !isStatic;
}

function storageOf(table: Table, column: Column): number {
  if (column.kind === 'clustering') return CLUSTERING;
  if (column.kind !== 'partition_key') return isMultiCell(column.type) ? MANY_CELLS : SINGLE_CELL;
  return table.partitionKeyCount === 1 ? WHOLE_PARTITION_KEY : PARTITION_KEY_COMPONENT;
}

/** The wire values of the row that a scan stands at, key and static columns included. */
export class RowWindow {
  partition!: StoredPartition;
  /** Null for the row that stands for a partition with only static values. */
  row: StoredRow | null = null;

  /** What `locate` found. It holds until the next call on any window. */
  bytes: Uint8Array = EMPTY;
  start = 0;
  end = 0;

  /** Finds a value without allocating. False if it is null. */
  locate(field: Field): boolean {
    if (field.storage >= WHOLE_PARTITION_KEY) return this.locateInPartitionKey(field);
    const row = this.seek(field);
    if (row === null) return false;
    if (field.storage === SINGLE_CELL) return this.found(row.bytes, row.valueStart, row.valueEnd);
    scratch.length = 0;
    decode(field, row, scratch);
    return this.found(scratch.bytes, 0, scratch.length);
  }

  /** Appends a value behind its length. */
  write(field: Field, out: ByteWriter): void {
    if (field.storage >= WHOLE_PARTITION_KEY) {
      this.locateInPartitionKey(field);
      out.int(this.end - this.start);
      out.range(this.partition.view, this.start, this.end);
      return;
    }
    const row = this.seek(field);
    if (row === null) {
      out.int(-1);
    } else if (field.storage === SINGLE_CELL) {
      writeCell(row, out);
    } else {
      const begun = out.beginValue();
      decode(field, row, out);
      out.endValue(begun);
    }
  }

  /** A copy of a value. */
  value(field: Field): Value {
    return this.locate(field) ? copyOf(this.bytes, this.start, this.end) : null;
  }

  /** The row that holds a column outside the partition key, standing at its first cell. Null if it has no value. */
  seek(field: Field): StoredRow | null {
    const row = field.isStatic ? this.partition.staticRow : this.row;
    return row !== null && (field.storage === CLUSTERING || row.seekColumn(field.id)) ? row : null;
  }

  private locateInPartitionKey(field: Field): true {
    const { bytes, keyStart, keyEnd } = this.partition;
    if (field.storage === WHOLE_PARTITION_KEY) return this.found(bytes, keyStart, keyEnd);
    const start = componentStart(bytes, keyStart, field.position);
    return this.found(bytes, start, componentEnd(bytes, start));
  }

  protected found(bytes: Uint8Array, start: number, end: number): true {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
    return true;
  }
}

function decode(field: Field, row: StoredRow, out: ByteWriter): void {
  if (field.storage === CLUSTERING) field.clustering.write(row, field.position, out);
  else field.joinCells(row, out);
}
