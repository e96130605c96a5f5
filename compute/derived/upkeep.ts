import { invalid } from '../../cql/errors.ts';
import { andThen, type Eventually } from '../../cql/eventually.ts';
import { compareKeys } from '../../cql/restrictions/slices.ts';
import { ALL_ROWS, CONTINUE, type PartitionKey, type Slice, STOP, type Step } from '../../cql/rows/source.ts';
import type { ShardTree } from '../../storage/engine/shard-tree.ts';
import { MAX_RECORD_BYTES } from '../../storage/log/log.ts';
import { Memtable } from '../../storage/memtable/memtable.ts';
import { MemtableCursor } from '../../storage/memtable/memtable-cursor.ts';
import { copyKey, copyPartitionKey } from '../../storage/rows/keys.ts';
import type { Output } from '../../storage/rows/output.ts';
import { PARTITION, RANGE_DELETION, RecordReader, ROW } from '../../storage/rows/record.ts';
import { ROW_DELETED } from '../../storage/rows/row-format.ts';
import type { RowReader } from '../../storage/rows/row-reader.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import { type MergedPartition, Merger, type Visitor } from '../../storage/scan/merger.ts';
import type { KeyspaceRules, TableUpkeep } from '../shard/keyspace-rules.ts';
import { rowSlice } from './candidates.ts';
import type { Derive } from './derivation.ts';
import { binary, EntrySet } from './entry-set.ts';
import { WrittenCells } from './written-cells.ts';

/** The entries that one write may touch, which must fit in its log record. */
const MOST_ENTRY_BYTES = 48 * 1024 * 1024;
/** Old values only spare the rewriting of entries that stay the same, so a large deletion need not hold them. */
const COMPARED_BYTES = 4 * 1024 * 1024;

/** The rows of one partition that a record may change. */
interface Touched {
  readonly upkeep: TableUpkeep;
  readonly partition: PartitionKey;
  readonly slices: Slice[];
  readonly written: WrittenCells;
}

export interface EntryChanges {
  readonly before: EntrySet;
  readonly after: EntrySet;
}

const reader = new RecordReader();

/** Works out the entries of the rows that a record touches, without the record and with it. Null if it touches none. */
export function entryChanges(
  record: Output,
  rules: KeyspaceRules,
  tree: ShardTree,
  runtime: Runtime,
  nowSeconds: number,
): Eventually<EntryChanges | null> {
  const touched = touchedBy(record, rules).flatMap(({ upkeep, partition, slices, written }) => {
    const derivers = upkeep.derivations.flatMap((derivation) => derivation.narrowedTo(written) ?? []);
    return derivers.length === 0 ? [] : [{ upkeep, partition, slices: disjoint(slices), derivers }];
  });
  if (touched.length === 0) return null;
  const preview = new Memtable(0);
  preview.apply(record, 0, record.length, 0);
  const changes = { before: new EntrySet(COMPARED_BYTES), after: new EntrySet() };

  const visit = ({ upkeep, partition, slices, derivers }: (typeof touched)[number]): Eventually<void> => {
    const { id } = upkeep.table;
    const request = { partitions: [partition], reversed: false, nowSeconds };
    const before = new Collector(derivers, slices, changes.before);
    return andThen(tree.read(id, request, true, upkeep.hidden, before), () => {
      // Pointers that a vast deletion leaves behind do no harm, but a view would go on showing its copies.
      if (before.isFull && upkeep.hasViews) throw tooManyRows(upkeep);
      const merger = new Merger([new MemtableCursor(preview, id, tree.ledger), ...tree.cursors(id)], runtime);
      const after = new Collector(derivers, slices, changes.after);
      return andThen(merger.read(request, true, upkeep.hidden, after), () => {
        const recordBytes = record.length + changes.before.sizeBytes + changes.after.sizeBytes;
        if (after.isFull || recordBytes > MAX_RECORD_BYTES) throw tooManyRows(upkeep);
        // A row that was there before its view may stay out of it, but no write makes another.
        const { leftOut } = changes.after;
        if (leftOut.length > changes.before.leftOut.length) throw invalid(`${leftOut.at(-1)}. Use shorter values.`);
      });
    });
  };
  const visitFrom = (first: number): Eventually<EntryChanges> => {
    for (let index = first; index < touched.length; index++) {
      const visiting = visit(touched[index]);
      if (visiting instanceof Promise) return visiting.then(() => visitFrom(index + 1));
    }
    return changes;
  };
  return visitFrom(0);
}

function tooManyRows({ table }: TableUpkeep): Error {
  return invalid(
    `This write would change over ${MOST_ENTRY_BYTES / 2 ** 20} MiB of the indexes and views of ${table.name}, ` +
      'so nothing was written. Split it into smaller ranges or batches.',
  );
}

class Collector implements Visitor {
  private partition!: MergedPartition;

  constructor(
    private readonly derivers: readonly Derive[],
    private readonly slices: readonly Slice[],
    private readonly entries: EntrySet,
  ) {}

  get isFull(): boolean {
    return this.entries.sizeBytes > MOST_ENTRY_BYTES;
  }

  beginPartition(partition: MergedPartition): readonly Slice[] {
    this.partition = partition;
    if (partition.staticRow !== null) this.entries.addRow(this.derivers, partition, null);
    return this.slices;
  }

  row(row: RowReader): Step {
    this.entries.addRow(this.derivers, this.partition, row);
    return this.isFull ? STOP : CONTINUE;
  }

  endPartition(): Step {
    return CONTINUE;
  }
}

function touchedBy(record: Output, rules: KeyspaceRules): Touched[] {
  const touched = new Map<string, Touched>();
  let current: Touched | null = null;
  reader.open(record, 0, record.length);
  for (let operation = reader.advance(); operation !== 0; operation = reader.advance()) {
    if (operation === PARTITION) {
      const upkeep = rules.upkeepOf(reader.tableId);
      current = upkeep === undefined || upkeep.derivations.length === 0 ? null : enter(touched, upkeep);
    } else if (current !== null) {
      note(operation, current);
    }
  }
  return [...touched.values()];
}

function enter(touched: Map<string, Touched>, upkeep: TableUpkeep): Touched {
  const partition = copyPartitionKey(reader);
  const name = `${upkeep.table.id}/${binary(partition.key)}`;
  const found = touched.get(name) ?? { upkeep, partition, slices: [], written: new WrittenCells() };
  touched.set(name, found);
  return found;
}

function note(operation: number, { slices, written }: Touched): void {
  if (operation === RANGE_DELETION) {
    slices.push(reader.slice());
    written.isEverything = true;
    return;
  }
  if (operation === ROW) slices.push(rowSlice(copyKey(reader.row)));
  else if (reader.row.flags & ROW_DELETED) slices.push(ALL_ROWS[0]);
  written.addRow(reader.row);
}

/** The same rows, as ascending slices that do not overlap. */
function disjoint(slices: readonly Slice[]): Slice[] {
  const joined: Slice[] = [];
  for (const slice of slices.toSorted((a, b) => compareKeys(a.start, b.start))) {
    const last = joined.at(-1);
    if (last === undefined || compareKeys(last.end, slice.start) < 0) joined.push(slice);
    else if (compareKeys(last.end, slice.end) < 0) joined[joined.length - 1] = { start: last.start, end: slice.end };
  }
  return joined;
}
