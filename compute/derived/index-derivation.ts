import { ByteWriter } from '../../cql/bytes/byte-writer.ts';
import { pathCodecOf } from '../../cql/keys/path.ts';
import { termAnalysis } from '../../cql/restrictions/analysis.ts';
import { type Field, fieldOf, RowWindow } from '../../cql/rows/row-window.ts';
import type { StoredRow } from '../../cql/rows/source.ts';
import type { Column, Index, Table } from '../../cql/schema/model.ts';
import { splitElements, splitEntries } from '../../cql/types/composite.ts';
import { type CqlType, isMultiCell } from '../../cql/types/type.ts';
import { copyPartitionKey, NO_KEY } from '../../storage/rows/keys.ts';
import type { RowReader } from '../../storage/rows/row-reader.ts';
import type { MergedPartition } from '../../storage/scan/merger.ts';
import type { Derivation, Derive, Entries } from './derivation.ts';
import { binary } from './entry-set.ts';
import { INDEX_PARTITION, IndexKeys } from './index-keys.ts';
import type { WrittenCells } from './written-cells.ts';

type Term = readonly Uint8Array[];
/** Chooses among the cells of a collection. */
type CellFilter = (cell: StoredRow) => boolean;

const window = new RowWindow();
const scratch = new ByteWriter();

/** A secondary or storage-attached index. An entry is only a pointer: the base row decides whether it matches. */
export class IndexDerivation implements Derivation {
  readonly id: number;
  readonly keys: IndexKeys;
  private readonly field: Field;
  private readonly analyze: ((text: Uint8Array) => Uint8Array) | null;

  constructor(
    table: Table,
    private readonly index: Index,
    private readonly column: Column,
  ) {
    this.id = index.id;
    this.keys = new IndexKeys(index, column);
    this.field = fieldOf(table, column);
    this.analyze = termAnalysis(index);
  }

  readonly derive: Derive = (partition, row, entries) => this.deriveFrom(partition, row, entries, null);

  narrowedTo(written: WrittenCells): Derive | null {
    const { column } = this;
    const paths = column.position < 0 ? written.of(column.id) : 'all';
    if (paths === 'none') return null;
    if (paths === 'all' || this.analyze !== null) return this.derive;
    const isWritten: CellFilter = (cell) => paths.has(binary(cell.bytes, cell.pathStart, cell.pathEnd));
    if (column.type.kind === 'set' || this.index.target !== 'values') {
      return (partition, row, entries) => this.deriveFrom(partition, row, entries, isWritten);
    }
    if (this.keys.isLossy) return this.derive;
    // Elements of equal value share an entry, so those that equal a written one count too.
    const values = new Set<string>();
    const valueIn = (cell: StoredRow): string => binary(cell.bytes, cell.valueStart, cell.valueEnd);
    return (partition, row, entries) => {
      const source = row ?? (partition.staticRow as RowReader);
      for (let has = source.seekColumn(column.id); has; has = source.nextCell()) {
        if (isWritten(source)) values.add(valueIn(source));
      }
      this.deriveFrom(partition, row, entries, (cell) => values.has(valueIn(cell)));
    };
  }

  private deriveFrom(
    partition: MergedPartition,
    row: RowReader | null,
    entries: Entries,
    filter: CellFilter | null,
  ): void {
    const { column, field, analyze } = this;
    if (column.kind !== 'partition_key' && field.isStatic !== (row === null)) return;
    const source = row ?? (partition.staticRow as RowReader);
    const base = copyPartitionKey(partition);
    const addTerm = (term: Term, expiresAt: number): void => {
      const key = this.keys.key(analyze === null ? term : term.map(analyze), base, row);
      entries.add({ tableId: this.id, partition: INDEX_PARTITION, key, note: null, value: NO_KEY, expiresAt });
    };
    if (isMultiCell(column.type)) {
      for (let has = source.seekColumn(column.id); has; has = source.nextCell()) {
        if (filter === null || filter(source)) addTerm(this.termOfCell(source), source.cellExpiresAt());
      }
      return;
    }
    window.partition = partition;
    window.row = row;
    const value = window.value(field);
    if (value === null) return;
    const expiresAt = column.position < 0 ? source.cellExpiresAt() : source.liveUntil();
    for (const term of this.termsOfValue(value)) addTerm(term, expiresAt);
  }

  private termOfCell(cell: StoredRow): Term {
    const { type } = this.column;
    const value = cell.bytes.slice(cell.valueStart, cell.valueEnd);
    if (type.kind === 'set') return [pathOf(type.element, cell)];
    return type.kind === 'map' ? this.termOfEntry(pathOf(type.key, cell), value) : [value];
  }

  private termsOfValue(value: Uint8Array): Term[] {
    if (this.index.target === 'simple' || this.index.target === 'full') return [[value]];
    if (this.column.type.kind === 'map') return splitEntries(value).map(([key, each]) => this.termOfEntry(key, each));
    return splitElements(value).map((element) => [element]);
  }

  private termOfEntry(key: Uint8Array, value: Uint8Array): Term {
    const { target } = this.index;
    return target === 'entries' ? [key, value] : [target === 'keys' ? key : value];
  }
}

function pathOf(type: CqlType, cell: StoredRow): Uint8Array {
  scratch.length = 0;
  pathCodecOf(type).write(cell, scratch);
  return scratch.copy();
}
