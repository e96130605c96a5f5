import type { Runtime } from '../runtime/runtime.ts';
import type { Format } from '../store/envelope.ts';
import { corrupt } from '../store/errors.ts';
import type { ObjectStore } from '../store/object-store.ts';
import { readAhead } from '../store/read-ahead.ts';
import { SerialQueue } from '../store/serial-queue.ts';
import { ORIGIN, type Stamp, type Version, Versions } from '../store/versions.ts';

export type { Stamp };

const ENTRY: Format = { magic: 'EBBJ', version: 1 };
const SNAPSHOT: Format = { magic: 'EBBS', version: 1 };
/** Bounds the tail that start-up reads. */
const ENTRIES_PER_SNAPSHOT = 128;
/** Entries are kept for ever, so a snapshot only saves time. The older one is for an operator to fall back on. */
const KEPT_SNAPSHOTS = 2;

/** What a journal's entries add up to. Entries and snapshots are stored as JSON. */
export interface JournalState<Entry, Snapshot> {
  /** Called once for each entry, in order, whoever wrote it. The entry is durable, so this may not refuse it. */
  apply(entry: Entry, stamp: Stamp): void;
  /** Everything applied so far. */
  snapshot(): Snapshot;
  /** Replaces the state with the one that followed the stamped entry. Called only by `open`, before any `apply`. */
  restore(snapshot: Snapshot, stamp: Stamp): void;
}

/** Numbered entries that any number of processes may append to, each checked against all that came before it. */
export class Journal<Entry, Snapshot> {
  private readonly entries: Versions<Entry>;
  private readonly snapshots: Versions<Snapshot>;
  private readonly queue = new SerialQueue();
  private last: Stamp = ORIGIN;
  private snapshotNumber = 0;

  private constructor(
    objects: ObjectStore,
    runtime: Runtime,
    name: string,
    private readonly state: JournalState<Entry, Snapshot>,
  ) {
    this.entries = entriesOf(objects, runtime, name);
    this.snapshots = snapshotsOf(objects, runtime, name);
  }

  /** Fills an empty `state` from the newest snapshot and the entries after it. `name` is the folder in the store. */
  static async open<Entry, Snapshot>(
    objects: ObjectStore,
    runtime: Runtime,
    name: string,
    state: JournalState<Entry, Snapshot>,
  ): Promise<Journal<Entry, Snapshot>> {
    const journal = new Journal(objects, runtime, name, state);
    const snapshot = await journal.snapshots.newest();
    if (snapshot !== undefined) {
      state.restore(snapshot.body, snapshot);
      journal.last = stampOf(snapshot);
      journal.snapshotNumber = snapshot.number;
    }
    await journal.readTail();
    return journal;
  }

  /** The number of the last entry applied; 0 while the journal is empty. */
  get lastApplied(): number {
    return this.last.number;
  }

  /** Applies every entry that was acknowledged before this call. One read when there is none. */
  catchUp(): Promise<void> {
    return this.queue.run(async () => {
      await this.readNew();
    });
  }

  /**
   * Stores and applies the entry that `propose` makes from the state. It may throw to refuse, or return nothing when
   * there is nothing to do. It is asked again whenever the state turns out to have been behind, so it has no effects.
   * After `outcome_unknown` the entry may yet be applied, like a rival's.
   */
  append(propose: () => Entry | undefined): Promise<void> {
    return this.queue.run(async () => {
      while (!(await this.tryAppend(propose)));
    });
  }

  private async tryAppend(propose: () => Entry | undefined): Promise<boolean> {
    let entry: Entry | undefined;
    try {
      entry = propose();
    } catch (refusal) {
      if (await this.readNew()) return false;
      throw refusal;
    }
    if (entry === undefined) return !(await this.readNew());

    await this.snapshotIfDue();
    const version = this.entries.draft(this.last, entry);
    if (await this.entries.create(version)) {
      // The writer applies what a reader will find, not what JSON left behind.
      this.apply({ ...version, body: JSON.parse(JSON.stringify(entry)) });
      return true;
    }
    this.apply(await this.entries.read(version.number));
    await this.readNew();
    return false;
  }

  /** Comes before an entry rather than after one, so that its failure never hides a commit. */
  private async snapshotIfDue(): Promise<void> {
    if (this.last.number - this.snapshotNumber < ENTRIES_PER_SNAPSHOT) return;
    await this.snapshots.create({ ...this.last, previousNonce: '', body: this.state.snapshot() });
    this.snapshotNumber = this.last.number;
    await this.snapshots.deleteAllButNewest(KEPT_SNAPSHOTS);
  }

  /** Whether there was anything new. */
  private async readNew(): Promise<boolean> {
    const next = await this.entries.find(this.last.number + 1);
    if (next === undefined) return false;
    this.apply(next);
    await this.readTail();
    return true;
  }

  /** Reads up to the newest number listed, so that a missing entry is an error and not the end. */
  private async readTail(): Promise<void> {
    const end = (await this.entries.newestNumber()) + 1;
    for await (const version of readAhead(this.last.number + 1, end, (number) => this.entries.read(number))) {
      this.apply(version);
    }
  }

  private apply(version: Version<Entry>): void {
    if (version.previousNonce !== this.last.nonce) {
      throw corrupt(this.entries.keyOf(version.number), 'it does not follow the entry before it');
    }
    const stamp = stampOf(version);
    this.state.apply(version.body, stamp);
    this.last = stamp;
  }
}

export function entriesOf<Entry>(objects: ObjectStore, runtime: Runtime, name: string): Versions<Entry> {
  return new Versions(objects, runtime, `${name}/`, ENTRY);
}

export function snapshotsOf<Snapshot>(objects: ObjectStore, runtime: Runtime, name: string): Versions<Snapshot> {
  return new Versions(objects, runtime, `${name}-snapshot/`, SNAPSHOT);
}

function stampOf({ number, nonce, timeMs }: Stamp): Stamp {
  return { number, nonce, timeMs };
}
