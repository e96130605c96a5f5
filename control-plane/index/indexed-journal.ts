import type { SQLiteTable } from 'drizzle-orm/sqlite-core';
import { Journal } from '../../storage/journal/journal.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import { newerFormat } from '../../storage/store/errors.ts';
import type { ObjectStore } from '../../storage/store/object-store.ts';
import { uniqueId } from '../../storage/store/unique-id.ts';
import { type IndexDatabase, prepareUpsert } from './database.ts';

/** Of the rows in entries and snapshots. Raise it when an older release would misread them. */
const FORMAT = 1;

type TableSet = Record<string, SQLiteTable>;

/** Whole rows, by table. Each replaces the row with its key. */
export type Rows<Tables extends TableSet> = {
  readonly [Name in keyof Tables]?: readonly Tables[Name]['$inferSelect'][];
};

interface Snapshot<Tables extends TableSet> {
  readonly format: number;
  readonly rows: Rows<Tables>;
}

/** The journal adds its number and time. */
interface Entry<Tables extends TableSet> extends Snapshot<Tables> {
  readonly requestId: string;
}

type Listener<Tables extends TableSet> = (rows: Rows<Tables>, requestId: string) => void;

export interface JournalPlace {
  readonly objects: ObjectStore;
  readonly runtime: Runtime;
  readonly index: IndexDatabase;
}

/** A journal in the store whose entries are rows, and the SQLite tables that they add up to. */
export class IndexedJournal<Tables extends TableSet> {
  private running: Promise<unknown> = Promise.resolve();
  private waiting: Promise<void> | null = null;

  private constructor(
    private readonly journal: Journal<Entry<Tables>, Snapshot<Tables>>,
    private readonly runtime: Runtime,
    private readonly listeners: Listener<Tables>[],
  ) {}

  /**
   * Fills the tables, which are empty, from the newest snapshot and the entries after it. Before each snapshot, `shed`
   * deletes the rows that nothing can ask for any more.
   */
  static async open<Tables extends TableSet>(
    { objects, runtime, index }: JournalPlace,
    name: string,
    tables: Tables,
    shed?: (index: IndexDatabase) => void,
  ): Promise<IndexedJournal<Tables>> {
    const listeners: Listener<Tables>[] = [];
    const upserts = Object.entries(tables).map(([name, table]) => [name, prepareUpsert(index, table)] as const);
    const put = index.$client.transaction(({ format, rows }: Snapshot<Tables>) => {
      if (format > FORMAT) throw newerFormat(`${name}/`, format, FORMAT);
      for (const [name, upsert] of upserts) for (const row of rows[name] ?? []) upsert(row);
    });
    const journal = await Journal.open<Entry<Tables>, Snapshot<Tables>>(objects, runtime, name, {
      apply(entry) {
        put(entry);
        for (const listener of listeners) listener(entry.rows, entry.requestId);
      },
      restore: (snapshot) => put(snapshot),
      snapshot() {
        shed?.(index);
        const rows = Object.entries(tables).map(([name, table]) => [name, index.select().from(table).all()]);
        return { format: FORMAT, rows: Object.fromEntries(rows) };
      },
    });
    return new IndexedJournal(journal, runtime, listeners);
  }

  /** The number of the last entry that the tables have. */
  get lastApplied(): number {
    return this.journal.lastApplied;
  }

  /** Hears of each later entry, whoever wrote it, as soon as the tables have it. */
  onEntry(listener: Listener<Tables>): void {
    this.listeners.push(listener);
  }

  /** `decide` sees the tables as of the entry before its own. It may be asked again, may throw, or give null. */
  commit(decide: (nowMs: number) => Rows<Tables> | null, requestId = uniqueId(this.runtime)): Promise<void> {
    return this.journal.append(() => {
      const rows = decide(this.runtime.wallMs());
      return rows === null ? undefined : { format: FORMAT, requestId, rows };
    });
  }

  /** Applies what was acknowledged before the call. Callers that arrive during one read share the next. */
  refresh(): Promise<void> {
    if (this.waiting === null) {
      this.waiting = this.running.then(() => {
        this.waiting = null;
        return this.journal.catchUp();
      });
      this.running = Promise.allSettled([this.waiting]);
    }
    return this.waiting;
  }
}
