import { expect, test, vi } from 'vitest';
import type { TestDatabase } from '../harness/database.ts';
import { hasS3, type StoreKind } from '../harness/stores.ts';
import { backUp, damagedKeys, newPlace, REPLICATION, restored, rowsOf, run, serve } from './rig.ts';

const WRITERS = 4;
const PARTS = 6;
const BACKUPS = 3;
const ROUNDS_BETWEEN_BACKUPS = 10;

/** Each writer takes turns at a logged batch over shards of two keyspaces, and at a counter. */
class Load {
  /** For each writer, the rounds that were acknowledged whole. */
  readonly rounds: number[] = Array(WRITERS).fill(0);
  /** Columns that were added and then written to. */
  columns = 0;
  private isStopped = false;
  private readonly running: Promise<unknown>;

  constructor(private readonly database: TestDatabase) {
    this.running = Promise.all([...this.rounds.map((_, writer) => this.write(writer)), this.maintain()]);
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await this.running;
  }

  private async write(writer: number): Promise<void> {
    for (let round = 0; !this.isStopped; this.rounds[writer] = ++round) {
      const inserts = Array.from(
        { length: PARTS },
        (_, part) =>
          `INSERT INTO ${part % 2 ? 'one' : 'two'}.parts (part, writer, round) VALUES (${part}, ${writer}, ${round});`,
      );
      await run(
        this.database,
        `BEGIN BATCH ${inserts.join(' ')} APPLY BATCH`,
        `UPDATE one.counts SET rounds = rounds + 1 WHERE writer = ${writer}`,
      );
    }
  }

  private async maintain(): Promise<void> {
    for (; !this.isStopped; this.columns++) {
      const column = `c${this.columns}`;
      await run(this.database, `ALTER TABLE two.wide ADD ${column} int`);
      await run(this.database, `UPDATE two.wide SET ${column} = ${this.columns} WHERE k = 0`);
      await this.database.flush(this.columns % 2 ? 'one' : 'two');
      if (this.columns % 3 === 0) await this.database.compact('one');
    }
  }
}

async function expectWhole(database: TestDatabase, acknowledged: Pick<Load, 'rounds' | 'columns'>): Promise<void> {
  const parts = [
    ...(await rowsOf(database, 'SELECT * FROM two.parts')),
    ...(await rowsOf(database, 'SELECT * FROM one.parts')),
  ];
  const counts = await rowsOf(database, 'SELECT * FROM one.counts');
  for (const [writer, rounds] of acknowledged.rounds.entries()) {
    const own = parts.filter((row) => row.writer === writer).map(({ round }) => Number(round));
    const batches = Math.max(...own) + 1;
    expect(own).toHaveLength(batches * PARTS);
    // The counter follows its batch, so a cut of one moment has it equal or one behind.
    const counted = Number(counts.find((row) => row.writer === writer)?.rounds);
    expect([batches - 1, batches]).toContain(counted);
    expect(counted).toBeGreaterThanOrEqual(rounds);
  }
  const [wide] = await rowsOf(database, 'SELECT * FROM two.wide');
  for (let column = 0; column < acknowledged.columns; column++) expect(wide[`c${column}`]).toBe(column);
}

const LOCAL: StoreKind[][] = [
  ['folder', 'folder', 'folder'],
  ['folder', 'memory', 'memory'],
  ['memory', 'folder', 'folder'],
];
const WITH_S3: StoreKind[][] = [
  ['s3', 's3', 's3'],
  ['s3', 'folder', 'folder'],
  ['folder', 's3', 's3'],
];

test.each(hasS3 ? [...LOCAL, ...WITH_S3] : LOCAL)(
  'backups under load restore whole once the original is gone: %s to %s to %s',
  async (sourceKind, backupKind, restoredKind) => {
    const [source, backups] = [await newPlace(sourceKind), await newPlace(backupKind)];
    const database = await serve(source, { shards: 3 });
    for (const keyspace of ['one', 'two']) {
      await run(
        database,
        `CREATE KEYSPACE ${keyspace} ${REPLICATION}`,
        `CREATE TABLE ${keyspace}.parts (part int, writer int, round int, PRIMARY KEY ((part, round), writer))`,
      );
    }
    await run(database, 'CREATE TABLE one.counts (writer int PRIMARY KEY, rounds counter)');
    await run(database, 'CREATE TABLE two.wide (k int PRIMARY KEY)');

    const load = new Load(database);
    const acknowledged: Pick<Load, 'rounds' | 'columns'>[] = [];
    while (acknowledged.length < BACKUPS) {
      const due = Math.min(...load.rounds) + ROUNDS_BETWEEN_BACKUPS;
      await vi.waitFor(() => expect(Math.min(...load.rounds)).toBeGreaterThan(due), 30_000);
      acknowledged.push({ rounds: [...load.rounds], columns: load.columns });
      await backUp(source, backups);
    }
    expect(await damagedKeys(source)).toEqual([]);
    await load.stop();
    await database.close();
    expect(database.errors).toEqual([]);
    await source.destroy();

    expect(await damagedKeys(backups)).toEqual([]);
    for (const [index, before] of acknowledged.entries()) {
      const place = await restored(backups, index + 1, restoredKind);
      expect(await damagedKeys(place)).toEqual([]);
      const copy = await serve(place);
      await expectWhole(copy, before);
      expect(copy.errors).toEqual([]);
    }
  },
  120_000,
);
