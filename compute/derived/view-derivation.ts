import { MAX_INT64 } from '../../cql/bytes/int64.ts';
import type { ClusteringCodec } from '../../cql/keys/clustering.ts';
import { partitionKeyBytes, partitionKeyFromBytes, serializePartitionKey } from '../../cql/keys/partition-key.ts';
import { LIMITS } from '../../cql/limits.ts';
import { planViewFilter, type ViewFilter } from '../../cql/restrictions/view-filter.ts';
import { clusteringCodecFor, type Field, fieldOf, RowWindow } from '../../cql/rows/row-window.ts';
import type { RowVisitor } from '../../cql/rows/source.ts';
import {
  type Column,
  clusteringOf,
  type Keyspace,
  partitionKeyOf,
  type Table,
  type View,
} from '../../cql/schema/model.ts';
import { parseWhere } from '../../cql/syntax/parser.ts';
import type { Value } from '../../cql/types/type.ts';
import { NO_KEY } from '../../storage/rows/keys.ts';
import { Reconciler } from '../../storage/rows/reconcile.ts';
import { MAX_COLUMN_ID } from '../../storage/rows/row-format.ts';
import { RowReader } from '../../storage/rows/row-reader.ts';
import type { Visitor } from '../../storage/scan/merger.ts';
import type { Derivation, Derive } from './derivation.ts';

/** The one cell of an entry. No table has a column with this id. */
export const ENTRY_COLUMN = MAX_COLUMN_ID;

const window = new RowWindow();

/**
 * A materialized view. An entry's value is a copy of the base row, with its own timestamps and TTLs, and each change
 * replaces it whole. With one writer that is exact, so a view needs none of the shadowing rules that Cassandra's has.
 */
export class ViewDerivation implements Derivation {
  readonly id: number;
  private readonly name: string;
  private readonly filter: ViewFilter;
  private readonly fields: ReadonlyMap<number, Field>;
  private readonly partitionKey: readonly Column[];
  private readonly clustering: readonly Column[];
  private readonly codec: ClusteringCodec;
  /** The regular columns of the base table whose expiry ends the entry. */
  private readonly required: readonly Column[];
  private readonly selector = new Reconciler();

  constructor(keyspace: Keyspace, base: Table, view: Table) {
    this.id = view.id;
    this.name = view.name;
    this.filter = planViewFilter(base, parseWhere((view.view as View).where), keyspace);
    this.fields = new Map(base.columns.map((column) => [column.id, fieldOf(base, column)]));
    this.partitionKey = partitionKeyOf(view);
    this.clustering = clusteringOf(view);
    this.codec = clusteringCodecFor(view);
    this.required = [...this.filter.restricted].filter(({ kind }) => kind === 'regular');
    const selected = new Set(view.columns.filter(({ kind }) => kind === 'regular').map(({ id }) => id));
    this.selector.dropped = new Map(
      base.columns.filter(({ id }) => !selected.has(id)).map(({ id }) => [id, MAX_INT64]),
    );
  }

  readonly derive: Derive = (partition, row, entries) => {
    if (row === null) return;
    window.partition = partition;
    window.row = row;
    const read = ({ id }: Column): Value => window.value(this.fields.get(id) as Field);
    const partitionValues = this.partitionKey.map(read);
    const clusteringValues = this.clustering.map(read);
    if (!isWhole(partitionValues) || !isWhole(clusteringValues) || !this.filter.matches(read)) return;
    const clusteringBytes = clusteringValues.reduce((sum, { length }) => sum + length, 0);
    if (Math.max(partitionKeyBytes(partitionValues), clusteringBytes) > LIMITS.keyBytes) {
      entries.leaveOut(`The row's key in the view ${this.name} would be over the limit of ${LIMITS.keyBytes} bytes`);
      return;
    }
    const expiresAt = this.expiryOf(row);
    this.selector.versions[0] = row;
    const copy = this.selector.merge(1, null);
    row.restart();
    entries.add({
      tableId: this.id,
      partition: partitionKeyFromBytes(serializePartitionKey(partitionValues)),
      key: this.codec.key(clusteringValues),
      note: this.codec.note(clusteringValues),
      value: copy === null ? NO_KEY : copy.bytes.slice(copy.start, copy.end),
      expiresAt,
    });
  };

  /** Any cell may decide whether the row lives. */
  narrowedTo(): Derive {
    return this.derive;
  }

  private expiryOf(row: RowReader): number {
    const ends = this.required.map(({ id }) => (row.seekColumn(id) ? row.cellExpiresAt() : 0));
    const first = Math.min(...[row.liveUntil(), ...ends].filter((end) => end !== 0));
    return first === Infinity ? 0 : first;
  }
}

function isWhole(values: readonly Value[]): values is Uint8Array[] {
  return !values.includes(null);
}

/** Shows a view's entries as the rows that they hold, under the view's keys. */
export function unwrapEntries(visitor: RowVisitor): Visitor {
  const copy = new RowReader();
  return {
    beginPartition: (partition) => visitor.beginPartition(partition),
    row(entry) {
      if (!entry.seekColumn(ENTRY_COLUMN) || entry.valueStart === entry.valueEnd) return visitor.row(entry);
      copy.open(entry, entry.valueStart, entry.valueEnd);
      copy.nowSeconds = entry.nowSeconds;
      copy.keyStart = entry.keyStart;
      copy.keyEnd = entry.keyEnd;
      copy.keyNoteStart = entry.keyNoteStart;
      copy.keyNoteEnd = entry.keyNoteEnd;
      return visitor.row(copy);
    },
    endPartition: () => visitor.endPartition(),
    shouldStop: (partition, rest) => visitor.shouldStop?.(partition, rest) ?? false,
  };
}
