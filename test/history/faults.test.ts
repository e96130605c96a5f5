import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { HostedShard } from '../../compute/shard/hosted-shard.ts';
import { StorageError } from '../../storage/store/errors.ts';
import { JumpingRuntime } from '../harness/jumping-runtime.ts';
import { WatchedStore } from '../writes/watched-store.ts';
import { collect, DAY_MS, History, range, startOn, TABLE } from './fixture.ts';

const KEYS = range(0, 12);

describe('a logged batch across shards and keyspaces', () => {
  it('is whole or absent in a branch of either keyspace, wherever the cut falls', async () => {
    const history = await History.start({ shards: 4 });
    const tables = ['left', 'right'];
    for (const keyspace of tables) {
      await history.create(keyspace, 'CREATE TABLE t (k int PRIMARY KEY, l list<int>)', 'CREATE INDEX ON t (l)');
    }
    // Each shard's part gets a millisecond of its own.
    const { apply } = HostedShard.prototype;
    const moments = [await history.moment()];
    let queue: Promise<unknown> = Promise.resolve();
    vi.spyOn(HostedShard.prototype, 'apply').mockImplementation(function (this: HostedShard, mutation, writeUnits) {
      const applied = queue.then(() => apply.call(this, mutation, writeUnits));
      queue = applied.then(() => this.durable()).then(async () => moments.push(await history.moment()));
      return applied;
    });
    onTestFinished(() => void vi.restoreAllMocks());
    const appends = tables.flatMap((name) => KEYS.map((k) => `UPDATE ${name}.t SET l = l + [7] WHERE k = ${k};`));
    await history.run('left', `BEGIN BATCH ${appends.join(' ')} APPLY BATCH`);
    await queue;
    vi.restoreAllMocks();
    expect(moments.length).toBeGreaterThan(8);

    for (const keyspace of tables) {
      await history.run(keyspace, 'TRUNCATE t');
      const counts: number[] = [];
      for (const [step, at] of moments.entries()) {
        await history.branch(keyspace, `${keyspace}${step}`, at);
        const rows = await history.rows(`${keyspace}${step}`, 'SELECT l FROM t WHERE l CONTAINS 7');
        expect(rows).toEqual(rows.map(() => ({ l: [7] })));
        counts.push(rows.length);
      }
      expect(new Set(counts)).toEqual(new Set([0, KEYS.length]));
      expect(counts).toEqual(counts.toSorted((a, b) => a - b));
    }
    expect(history.database.errors).toEqual([]);
  });

  it('is whole in every branch that is taken under load', async () => {
    const history = await History.start({ shards: 4, tuning: { memtableBytes: 64 * 1024 } });
    await history.create('shop', 'CREATE TABLE t (k int, round int, PRIMARY KEY (k, round))');
    let [started, acknowledged, isOver] = [0, 0, false];
    const writers = range(0, 4).map(async () => {
      while (!isOver) {
        const round = started++;
        const inserts = KEYS.map((k) => `INSERT INTO t (k, round) VALUES (${k}, ${round});`);
        await history.run('shop', `BEGIN BATCH ${inserts.join(' ')} APPLY BATCH`);
        acknowledged++;
      }
    });
    for (const step of range(0, 6)) {
      const least = acknowledged;
      await history.branch('shop', `copy${step}`, step % 2 === 0 ? undefined : await history.moment());
      const counts = await Promise.all(KEYS.map((k) => history.keys(`copy${step}`, `t WHERE k = ${k}`)));
      expect(new Set(counts.map(({ length }) => length)).size).toBe(1);
      expect(counts[0].length).toBeGreaterThanOrEqual(least);
    }
    isOver = true;
    await Promise.all(writers);
    expect(history.database.errors).toEqual([]);
  });
});

describe('a branch that is cut short', () => {
  async function stocked(store: WatchedStore, runtime: JumpingRuntime): Promise<History> {
    const history = await startOn(store, runtime, 2);
    await history.create('shop', TABLE);
    await history.insert('shop', KEYS.slice(0, 6));
    await history.database.flush('shop');
    const inserts = KEYS.slice(6).map((k) => `INSERT INTO t (k) VALUES (${k});`);
    await history.run('shop', `BEGIN BATCH ${inserts.join(' ')} APPLY BATCH`);
    return history;
  }

  /** The shards that have an object. */
  async function storedShards(store: WatchedStore): Promise<number> {
    const listed = [...(await store.list('shard/')), ...(await store.list('sst/dev/'))];
    return new Set(listed.map(({ key }) => key.split('/')[key.startsWith('sst/') ? 2 : 1])).size;
  }

  it('by a crash at any step is whole or gone, objects and all', { timeout: 60_000 }, async () => {
    const store = new WatchedStore();
    const history = await stocked(store, new JumpingRuntime());
    const before = store.history.length;
    await history.branch('shop', 'copy', await history.moment());
    const after = store.history.length;
    expect(after - before).toBeGreaterThanOrEqual(6);

    for (const count of range(before, after + 1)) {
      const [crashed, runtime] = [await store.crashedAfter(count), new JumpingRuntime()];
      const recovered = await startOn(crashed, runtime);
      await collect(runtime, DAY_MS);
      expect(await recovered.keyspaces()).toEqual(count === after ? ['copy', 'shop'] : ['shop']);
      expect(await storedShards(crashed)).toBe(count === after ? 4 : 2);
      if (count < after) await recovered.branch('shop', 'copy');
      expect(await recovered.keys('copy')).toEqual(KEYS);
      expect(recovered.database.errors).toEqual([]);
    }
  });

  it.each([
    ['refused', 'now'],
    ['refused', 'a time'],
    ['applied', 'now'],
    ['applied', 'a time'],
  ])('by a write that fails, %s, says so and harms nothing, as of %s', async (fate, time) => {
    const store = new WatchedStore();
    const history = await stocked(store, new JumpingRuntime());
    const create = store.create.bind(store);
    let remaining = 0;
    vi.spyOn(store, 'create').mockImplementation(async (key, bytes) => {
      if (--remaining !== 0) return create(key, bytes);
      if (fate === 'applied') await create(key, bytes);
      throw new StorageError('outcome_unknown', 'The reply was lost');
    });
    for (let step = 1; remaining <= 0; step++) {
      await history.insert('shop', [0]);
      const at = time === 'now' ? undefined : await history.moment();
      remaining = step;
      const name = `copy${step}`;
      const { status = 200 } = await history.branch('shop', name, at).catch((error) => error);
      const isMade = (await history.keyspaces()).includes(name);
      expect(isMade ? [200, 504] : [503, 504]).toContain(status);
      const unused = remaining;
      remaining = -1;
      if (!isMade) await history.branch('shop', name, at);
      expect([await history.keys(name), await history.keys('shop')]).toEqual([KEYS, KEYS]);
      remaining = unused;
    }
  });
});
