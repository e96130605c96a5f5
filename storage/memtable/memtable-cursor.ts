import { EVERY_ROW, type PartitionKey } from '../rows/keys.ts';
import { EMPTY_PAGE, Output } from '../rows/output.ts';
import { Reconciler } from '../rows/reconcile.ts';
import { RowReader } from '../rows/row-reader.ts';
import type { EntryCursor, PartitionCursor } from '../scan/cursor.ts';
import { type Arena, NONE } from './arena.ts';
import { BoundaryCursor } from './boundary-cursor.ts';
import type { Memtable } from './memtable.ts';
import { END, type RowTree } from './row-tree.ts';

const PAST_ROWS = EVERY_ROW[0].end;
const EVERY_SEQUENCE = 0x7fff_ffff;
const reconciler = new Reconciler();
const links: RowReader[] = [];

/** Reads one table of a memtable as of a snapshot. Writes may go on while the scan waits for another source. */
export class MemtableCursor implements PartitionCursor {
  bytes: Uint8Array = EMPTY_PAGE.bytes;
  view: DataView = EMPTY_PAGE.view;
  high = 0;
  low = 0;
  keyStart = 0;
  keyEnd = 0;
  present = false;
  head: RowReader | null = null;
  boundaries: EntryCursor | null = null;
  readonly entry = new RowReader();
  ended = true;
  readonly covering = null;
  readonly loading = null;

  private readonly arena: Arena;
  private readonly joined = new Output();
  private tree: RowTree | undefined = undefined;
  private sequence = 0;
  private partition = NONE;
  private reversed = false;
  /** The head, or the row that `entry` shows; good while the tree has had no more than `insertions`. */
  private position = END;
  private insertions = 0;
  private atHead = false;

  constructor(
    private readonly memtable: Memtable,
    private readonly tableId: number,
    private readonly log: { readonly durableSeq: number },
  ) {
    this.arena = memtable.arena;
  }

  begin(latest: boolean): void {
    this.tree ??= this.memtable.tables.get(this.tableId)?.tree;
    this.sequence = latest ? EVERY_SEQUENCE : this.log.durableSeq - this.memtable.baseSequence;
  }

  seekPartition({ high, low, key }: PartitionKey, exact: boolean): boolean {
    const { tree } = this;
    this.present = false;
    if (tree === undefined) return true;
    const position = tree.searchPartition(high, low, key, 0, key.length);
    if (tree.found || !exact) this.openPartition(tree, tree.settle(position));
    return true;
  }

  nextPartition(): boolean {
    const tree = this.tree as RowTree;
    let position = this.insertions === tree.insertions ? tree.next(this.position) : END;
    if (position === END || tree.partition(position) > 0) {
      position = tree.settle(tree.searchRow(this.high, this.partition, PAST_ROWS, 0, 1));
    }
    this.openPartition(tree, position);
    if (position !== END) tree.fetchAhead(position);
    return true;
  }

  seek(key: Uint8Array, reversed: boolean): boolean {
    const tree = this.tree as RowTree;
    this.reversed = reversed;
    const fromHead = key.length === 0 && this.atHead && this.insertions === tree.insertions;
    const position = fromHead ? this.position + 1 : tree.searchRow(this.high, this.partition, key, 0, key.length);
    if (!fromHead) this.insertions = -1;
    return this.openRowFrom(tree, reversed ? tree.previous(position) : tree.settle(position));
  }

  step(): boolean {
    const tree = this.tree as RowTree;
    const { entry } = this;
    if (this.insertions !== tree.insertions) {
      this.position = tree.searchRow(this.high, this.partition, entry.bytes, entry.keyStart, entry.keyEnd);
      this.insertions = tree.insertions;
    }
    return this.openRowFrom(tree, this.beyond(tree, this.position));
  }

  private beyond(tree: RowTree, position: number): number {
    return this.reversed ? tree.previous(position) : tree.next(position);
  }

  private openPartition(tree: RowTree, position: number): void {
    this.present = position !== END;
    if (!this.present) return;
    const { arena } = this;
    const partition = -tree.partition(position);
    this.partition = partition;
    this.position = position;
    this.insertions = tree.insertions;
    this.atHead = true;
    this.bytes = arena.bytes;
    this.view = arena.view;
    this.high = tree.tokenHigh(position);
    this.low = arena.tokenLow(partition);
    this.keyStart = arena.keyStart(partition);
    this.keyEnd = arena.keyEnd(partition);
    this.head = this.openVersion(tree.version(position)) ? this.entry : null;
    this.boundaries = this.memtable.rangeHistories.size === 0 ? null : this.openBoundaries();
  }

  private openBoundaries(): EntryCursor | null {
    let history = this.memtable.rangeHistories.get(this.partition);
    while (history !== undefined && history.sequence > this.sequence) history = history.previous;
    return history?.ranges ? new BoundaryCursor(history.ranges) : null;
  }

  /** Moves to the first row from `start` on that the snapshot holds. */
  private openRowFrom(tree: RowTree, start: number): boolean {
    this.atHead = false;
    this.ended = true;
    for (let at = start; at !== END && tree.partition(at) === this.partition; at = this.beyond(tree, at)) {
      if (!this.openVersion(tree.version(at))) continue;
      this.position = at;
      this.insertions = tree.insertions;
      this.ended = false;
      break;
    }
    return true;
  }

  private openVersion(newest: number): boolean {
    const { arena, joined } = this;
    const version = arena.asOf(newest, this.sequence);
    if (version === NONE) return false;
    arena.openRow(version, this.entry);
    if (arena.older(version) === NONE) return true;
    let count = 0;
    for (let link = version; link !== NONE; link = arena.older(link), count++) {
      links[count] ??= new RowReader();
      reconciler.versions[count] = arena.openRow(link, links[count]);
    }
    const merged = reconciler.merge(count, null);
    if (merged === null) return false;
    joined.clear();
    joined.range(merged, merged.start, merged.end);
    this.entry.open(joined, 0, joined.length);
    return true;
  }
}
