import { int64FromNumber } from '../../cql/bytes/int64.ts';
import { andThen, type Eventually } from '../../cql/eventually.ts';
import type { RowSource, RowVisitor, Scan } from '../../cql/rows/source.ts';
import type { ShardEngine } from '../../storage/engine/shard-engine.ts';
import type { DroppedColumns } from '../../storage/rows/reconcile.ts';
import { RecordBuilder } from '../../storage/rows/record-builder.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import type { MergeRequest } from '../../storage/scan/merger.ts';
import type { NodeCatalog, PlacedKeyspace, ShardPlace } from '../contract.ts';
import { Builds } from '../derived/builds.ts';
import { entryChanges } from '../derived/upkeep.ts';
import { CommittedRows } from './committed-rows.ts';
import { fail, told } from './failures.ts';
import { hiddenCells, type KeyspaceRules, rulesOf } from './keyspace-rules.ts';
import type { Shard, ShardMutation } from './shard.ts';

/** What a shard needs of its node. */
export interface ShardHost {
  readonly runtime: Runtime;
  readonly catalog: NodeCatalog;
  wake(keyspace: PlacedKeyspace, place: ShardPlace): Eventually<HostedShard>;
}

let spareRecord: RecordBuilder | undefined;

/** A shard's engine, joined to its keyspace's schema. */
export class HostedShard implements Shard {
  rules: KeyspaceRules;
  /** Set by the node once unfinished batches are dealt with; `starting` is that work. */
  isServing = false;
  starting: Promise<void> | undefined = undefined;
  readonly runtime: Runtime;
  readonly builds: Builds;
  readonly committed: RowSource = new CommittedRows(this);
  readonly latest: RowSource = {
    scan: (scan, visitor) => this.scanLatest(scan.table.id, scan, hiddenCells(scan.table), visitor),
  };
  /** The writers of one group commit share one promise. */
  private logged: Promise<void> | undefined = undefined;
  private reported: Promise<void> | undefined = undefined;

  constructor(
    private readonly host: ShardHost,
    public keyspace: PlacedKeyspace,
    readonly place: ShardPlace,
    readonly engine: ShardEngine,
  ) {
    this.runtime = host.runtime;
    this.rules = rulesOf(keyspace.schema);
    this.builds = new Builds(this, engine, () => this.rules);
    engine.ledger.schemaVersion = keyspace.schema.version;
  }

  /** Follows a schema, unless it has a newer one. */
  adopt(keyspace: PlacedKeyspace): void {
    if (keyspace.schema.version < this.keyspace.schema.version) return;
    this.keyspace = keyspace;
    this.rules = rulesOf(keyspace.schema);
    this.engine.ledger.schemaVersion = keyspace.schema.version;
  }

  /** All the shards of the keyspace, this one included. */
  siblings(): Eventually<HostedShard>[] {
    return this.keyspace.shards.map((place) =>
      place.id === this.place.id ? this : this.host.wake(this.keyspace, place),
    );
  }

  scanHidden(tableId: number, partitions: Scan['partitions'], visitor: RowVisitor): Eventually<void> {
    return this.scanLatest(tableId, { partitions, reversed: false, nowSeconds: this.nowSeconds() }, null, visitor);
  }

  nextTimestamp(count = 1): number {
    const { ledger } = this.engine;
    const first = Math.max(Math.floor(this.runtime.wallMs()) * 1000, ledger.clockHighWater + 1);
    ledger.raiseClock(first + count - 1);
    return first;
  }

  mutation(): ShardMutation {
    const record = spareRecord ?? new RecordBuilder();
    spareRecord = undefined;
    return record;
  }

  async check(mutation: ShardMutation): Promise<void> {
    const record = (mutation as RecordBuilder).finish();
    try {
      await entryChanges(record, this.rules, this.engine.tree, this.runtime, this.nowSeconds());
    } catch (error) {
      fail(error);
    }
  }

  apply(mutation: ShardMutation, writeUnits: number): Eventually<void> {
    try {
      return told(this.applyRecord(mutation as RecordBuilder, writeUnits));
    } catch (error) {
      return fail(error);
    }
  }

  durable(): Eventually<void> {
    const logged = this.engine.ledger.durable();
    if (logged !== this.logged) {
      this.logged = logged;
      this.reported = logged?.catch(fail);
    }
    return this.reported;
  }

  countReadUnits(readUnits: number): void {
    this.host.catalog.countUsage(this.keyspace, readUnits, 0);
  }

  private applyRecord(record: RecordBuilder, writeUnits: number): Eventually<void> {
    const stall = this.engine.stalled();
    if (stall !== undefined) return stall.then(() => this.applyRecord(record, writeUnits));
    const { rules } = this;
    if (rules.baseIds.size === 0) return this.write(record, writeUnits);
    const nowSeconds = this.nowSeconds();
    return andThen(entryChanges(record.finish(), rules, this.engine.tree, this.runtime, nowSeconds), (changes) => {
      // An index made while rows were being fetched would miss this write.
      if (rules !== this.rules) return this.applyRecord(record, writeUnits);
      changes?.after.writeChanges(changes.before, record, int64FromNumber(this.nextTimestamp()), nowSeconds);
      return this.write(record, writeUnits);
    });
  }

  private write(record: RecordBuilder, writeUnits: number): void {
    this.engine.write(record.finish(), writeUnits);
    this.host.catalog.countUsage(this.keyspace, 0, writeUnits);
    record.clear();
    spareRecord = record;
  }

  private scanLatest(
    tableId: number,
    request: MergeRequest,
    hidden: DroppedColumns | null,
    visitor: RowVisitor,
  ): Eventually<void> {
    try {
      return told(this.engine.tree.read(tableId, request, true, hidden, visitor));
    } catch (error) {
      return fail(error);
    }
  }

  private nowSeconds(): number {
    return Math.floor(this.runtime.wallMs() / 1000);
  }
}
