import { andThen, type Eventually } from '../../cql/eventually.ts';
import type { IndexLookup, RowSource, RowVisitor, Scan } from '../../cql/rows/source.ts';
import { Merger } from '../../storage/scan/merger.ts';
import type { ReadPartitions } from '../derived/candidates.ts';
import { IndexDerivation } from '../derived/index-derivation.ts';
import { scanNearest } from '../derived/nearest-scan.ts';
import { TermScan } from '../derived/term-scan.ts';
import { unwrapEntries } from '../derived/view-derivation.ts';
import { fail, told } from './failures.ts';
import type { HostedShard } from './hosted-shard.ts';
import { hiddenCells } from './keyspace-rules.ts';

/** Serves a shard's reads: of a table, through one of its indexes, or of a view. */
export class CommittedRows implements RowSource {
  constructor(private readonly shard: HostedShard) {}

  scan(scan: Scan, visitor: RowVisitor): Eventually<void> {
    const { ledger } = this.shard.engine;
    try {
      return told(
        ledger.leaseHeld() ? this.run(scan, visitor) : ledger.renewLease().then(() => this.run(scan, visitor)),
      );
    } catch (error) {
      return fail(error);
    }
  }

  private run(scan: Scan, visitor: RowVisitor): Eventually<void> {
    const { table, lookup } = scan;
    if (table.view !== null) return this.scanView(scan, visitor);
    if (lookup !== null)
      return andThen(this.shard.builds.complete(lookup.index.id), () => this.look(scan, lookup, visitor));
    return this.shard.engine.tree.read(table.id, scan, false, hiddenCells(table), visitor);
  }

  private look(scan: Scan, lookup: IndexLookup, visitor: RowVisitor): Eventually<void> {
    const { engine, runtime, rules } = this.shard;
    const { table, reversed, nowSeconds } = scan;
    const readTable: ReadPartitions = (partitions, to) =>
      engine.tree.read(table.id, { partitions, reversed, nowSeconds }, false, hiddenCells(table), to);
    if (lookup.kind === 'nearest') return scanNearest(engine.tree, runtime, scan, lookup, readTable, visitor);
    const index = rules.upkeepOf(table.id)?.derivations.find(({ id }) => id === lookup.index.id);
    // The index was dropped while this read waited, and is no longer kept up.
    if (!(index instanceof IndexDerivation)) return readTable(scan.partitions, visitor);
    const readIndex: ReadPartitions = (partitions, to) =>
      engine.tree.read(index.id, { partitions, reversed: false, nowSeconds }, false, null, to);
    return andThen(new TermScan(index.keys, lookup, readIndex, readTable, visitor).run(scan), () => undefined);
  }

  /** Entries live with their base rows, so any partition of a view may have some in every shard. */
  private scanView(scan: Scan, visitor: RowVisitor): Eventually<void> {
    const { id } = scan.table;
    const merge = (shards: readonly HostedShard[]): Eventually<void> => {
      if (shards.length === 1) return shards[0].engine.tree.read(id, scan, false, null, unwrapEntries(visitor));
      const cursors = shards.flatMap(({ engine }) => engine.tree.cursors(id));
      return new Merger(cursors, this.shard.runtime).read(scan, false, null, unwrapEntries(visitor));
    };
    const readying = this.shard.siblings().map((opening) => andThen(opening, (shard) => ready(shard, id)));
    const isReady = (shard: Eventually<HostedShard>): shard is HostedShard => !(shard instanceof Promise);
    return readying.every(isReady) ? merge(readying) : Promise.all(readying).then(merge);
  }
}

function ready(shard: HostedShard, viewId: number): Eventually<HostedShard> {
  const { ledger } = shard.engine;
  return andThen(shard.builds.complete(viewId), () =>
    ledger.leaseHeld() ? shard : ledger.renewLease().then(() => shard),
  );
}
