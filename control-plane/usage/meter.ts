import { and, eq, gt, lt, sql } from 'drizzle-orm';
import type { PlacedKeyspace, ShardPlace } from '../../compute/contract.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import { uniqueId } from '../../storage/store/unique-id.ts';
import type { UsagePoint, UsageReport } from '../contract.ts';
import type { IndexDatabase } from '../index/database.ts';
import type { IndexedJournal, Rows } from '../index/indexed-journal.ts';
import { shardSizes, usageHours } from '../index/tables.ts';

/** The tables that `usage/N` fills. */
export const USAGE_TABLES = { usageHours, shardSizes };

const HOUR_MS = 3_600_000;
/** The most that a crash forgives. */
const APPEND_INTERVAL_MS = 5000;

type HourRow = typeof usageHours.$inferSelect;

interface Counter {
  readonly keyspace: PlacedKeyspace;
  readUnits: number;
  writeUnits: number;
}

/** A few seconds of counts, which become one entry. */
interface Batch {
  readonly requestId: string;
  readonly startMs: number;
  /** By keyspace id. */
  readonly counters: Map<string, Counter>;
  readonly sizesByShard: Map<string, number>;
}

/** Counts in memory and appends now and then. With nothing to count it keeps no timer and sends no request. */
export class Meter {
  /** Oldest first. One leaves when its entry is seen in the journal, so a retry never counts it twice. */
  private unsaved: Batch[] = [];
  /** The batch that takes new counts, which is the last of `unsaved`. */
  private open: Batch | null = null;
  private lastCounter: Counter | null = null;
  private cancelTimer: (() => void) | null = null;
  private closed = false;
  private readonly savedSize;

  constructor(
    private readonly journal: IndexedJournal<typeof USAGE_TABLES>,
    private readonly index: IndexDatabase,
    private readonly runtime: Runtime,
    private readonly onError: (error: unknown) => void,
  ) {
    const shard = eq(shardSizes.shardId, sql.placeholder('id'));
    this.savedSize = index.select().from(shardSizes).where(shard).prepare();
    journal.onEntry((_rows, requestId) => {
      this.unsaved = this.unsaved.filter((batch) => batch.requestId !== requestId);
    });
  }

  count(keyspace: PlacedKeyspace, readUnits: number, writeUnits: number): void {
    const last = this.lastCounter;
    const counter = last !== null && last.keyspace.id === keyspace.id ? last : this.counterOf(keyspace);
    counter.readUnits += readUnits;
    counter.writeUnits += writeUnits;
  }

  setStoredBytes(keyspace: PlacedKeyspace, shard: ShardPlace, storedBytes: number): void {
    if (storedBytes === this.sizeOf(shard, this.unsaved)) return;
    this.counterOf(keyspace);
    this.openBatch().sizesByShard.set(shard.id, storedBytes);
  }

  report(tenant: string, live: readonly PlacedKeyspace[], fromMs: number, toMs: number): UsageReport {
    const inPeriod = and(gt(usageHours.startMs, fromMs - HOUR_MS), lt(usageHours.startMs, toMs));
    const saved = this.index
      .select()
      .from(usageHours)
      .where(and(eq(usageHours.tenant, tenant), inPeriod));
    const hours = new Map(saved.all().map((row) => [`${row.startMs}/${row.keyspaceId}`, row]));
    for (const batch of this.unsaved) {
      if (batch.startMs <= fromMs - HOUR_MS || batch.startMs >= toMs) continue;
      for (const [id, counter] of batch.counters) {
        if (counter.keyspace.tenant !== tenant) continue;
        const key = `${batch.startMs}/${id}`;
        hours.set(key, this.added(hours.get(key), counter, batch.startMs, this.unsaved));
      }
    }
    const series = [...hours.values()].map(pointOf).sort(byHourAndKeyspace);
    return {
      readUnits: series.reduce((sum, point) => sum + point.readUnits, 0),
      writeUnits: series.reduce((sum, point) => sum + point.writeUnits, 0),
      storedBytes: live.reduce((sum, keyspace) => sum + this.storedBytes(keyspace, this.unsaved), 0),
      series,
    };
  }

  async close(): Promise<void> {
    this.closed = true;
    this.cancelTimer?.();
    await this.save();
  }

  private async save(): Promise<void> {
    this.open = null;
    this.lastCounter = null;
    while (this.unsaved.length > 0 && this.unsaved[0] !== this.open) {
      const [batch] = this.unsaved;
      await this.journal.commit(() => (this.unsaved.includes(batch) ? this.rowsOf(batch) : null), batch.requestId);
    }
  }

  private rowsOf(batch: Batch): Rows<typeof USAGE_TABLES> {
    const { startMs, counters, sizesByShard } = batch;
    const hours = [...counters].map(([id, counter]) => {
      const { tenant } = counter.keyspace;
      const place = and(eq(usageHours.tenant, tenant), eq(usageHours.startMs, startMs), eq(usageHours.keyspaceId, id));
      return this.added(this.index.select().from(usageHours).where(place).get(), counter, startMs, [batch]);
    });
    return {
      usageHours: hours,
      shardSizes: [...sizesByShard].map(([shardId, storedBytes]) => ({ shardId, storedBytes })),
    };
  }

  private added(before: HourRow | undefined, counter: Counter, startMs: number, batches: readonly Batch[]): HourRow {
    const { keyspace } = counter;
    return {
      tenant: keyspace.tenant,
      startMs,
      keyspaceId: keyspace.id,
      keyspace: keyspace.schema.name,
      readUnits: (before?.readUnits ?? 0) + counter.readUnits,
      writeUnits: (before?.writeUnits ?? 0) + counter.writeUnits,
      storedBytes: this.storedBytes(keyspace, batches),
    };
  }

  private storedBytes(keyspace: PlacedKeyspace, batches: readonly Batch[]): number {
    return keyspace.shards.reduce((sum, shard) => sum + this.sizeOf(shard, batches), 0);
  }

  private sizeOf({ id }: ShardPlace, batches: readonly Batch[]): number {
    const newest = batches.findLast((batch) => batch.sizesByShard.has(id));
    return newest?.sizesByShard.get(id) ?? this.savedSize.get({ id })?.storedBytes ?? 0;
  }

  private counterOf(keyspace: PlacedKeyspace): Counter {
    const { counters } = this.openBatch();
    let counter = counters.get(keyspace.id);
    if (counter === undefined) {
      counter = { keyspace, readUnits: 0, writeUnits: 0 };
      counters.set(keyspace.id, counter);
    }
    this.lastCounter = counter;
    return counter;
  }

  private openBatch(): Batch {
    if (this.open === null) {
      const nowMs = this.runtime.wallMs();
      const startMs = nowMs - (nowMs % HOUR_MS);
      this.open = { requestId: uniqueId(this.runtime), startMs, counters: new Map(), sizesByShard: new Map() };
      this.unsaved.push(this.open);
      this.saveAfter(Math.min(APPEND_INTERVAL_MS, startMs + HOUR_MS - nowMs));
    }
    return this.open;
  }

  private saveAfter(delayMs: number): void {
    if (this.closed) return;
    this.cancelTimer?.();
    this.cancelTimer = this.runtime.after(delayMs, () => {
      this.save().catch((error) => {
        this.onError(error);
        if (this.open === null) this.saveAfter(APPEND_INTERVAL_MS);
      });
    });
  }
}

function pointOf({ startMs, keyspace, readUnits, writeUnits, storedBytes }: HourRow): UsagePoint {
  return { startMs, keyspace, readUnits, writeUnits, storedBytes };
}

function byHourAndKeyspace(a: UsagePoint, b: UsagePoint): number {
  return a.startMs - b.startMs || a.keyspace.localeCompare(b.keyspace, 'en');
}
