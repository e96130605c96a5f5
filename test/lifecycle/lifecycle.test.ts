import { expect, onTestFinished, test, vi } from 'vitest';
import { verifyStore } from '../../infra/process/store-operations.ts';
import { hasS3, type StoreKind } from '../harness/stores.ts';
import { DAY_MS } from '../history/fixture.ts';
import { Model, SCHEMA } from './model.ts';
import { World } from './world.ts';

const KINDS: StoreKind[] = hasS3 ? ['memory', 'folder', 's3'] : ['memory', 'folder'];

test.each(KINDS)(
  'weeks of branches, tiers, crashes, collection and backups keep every keyspace right, and leave no garbage (%s)',
  async (kind) => {
    const world = await World.start(kind);
    onTestFinished(() => world.close());
    let models = new Map([['root', new Model()]]);
    let round = 0;
    const modelOf = (name: string): Model => models.get(name) as Model;
    const writeAll = async (): Promise<void> => {
      for (const [name, model] of models) await model.write(world.history, name, round++);
    };
    const checkAll = async (): Promise<void> => {
      expect(await world.history.keyspaces()).toEqual([...models.keys()].sort());
      for (const [name, model] of models) await model.check(world.history, name);
      await world.expectWhole();
    };
    const flushAll = () => Promise.all([...models.keys()].map((name) => world.history.database.flush(name)));
    const compactAll = () => Promise.all([...models.keys()].map((name) => world.history.database.compact(name)));
    const remember = async (source: string) => {
      const [model, at] = [modelOf(source).copy(), await world.history.moment()];
      return async (name: string): Promise<void> => {
        await world.history.branch(source, name, at);
        models.set(name, model.copy());
      };
    };
    const branch = async (source: string, name: string): Promise<void> => {
      await world.history.branch(source, name);
      models.set(name, modelOf(source).copy());
    };
    const drop = async (name: string): Promise<void> => {
      await world.history.run(name, `DROP KEYSPACE ${name}`);
      models.delete(name);
    };

    // A branch of a cold keyspace with a tail in the log, and a branch of that.
    await world.history.create('root', ...SCHEMA);
    await writeAll();
    await flushAll();
    await world.history.settings('root', { storageTier: 'cold' });
    await writeAll();
    await branch('root', 'child');
    await writeAll();
    await branch('child', 'grandchild');
    await writeAll();
    const rootAsItWas = await remember('root');
    await modelOf('root').truncate(world.history, 'root');
    await world.history.run('root', 'DROP INDEX t_term_idx', 'ALTER TABLE t DROP term');
    await drop('root');
    await world.crash();
    await world.pass(2 * DAY_MS);
    await checkAll();

    // From the log of a node that crashed, with the schema of that time.
    await rootAsItWas('revived');
    await writeAll();
    const childAsItWas = await remember('child');
    await writeAll();
    await flushAll();
    await Promise.all([
      world.backUp(),
      world.history.settings('child', { storageTier: 'standard' }),
      world.history.database.compact('revived'),
      branch('grandchild', 'twig'),
      world.pass(4 * DAY_MS),
    ]);
    await checkAll();

    // The first keyspace passes its retention, while its descendants still read its SSTables.
    await world.pass(2 * DAY_MS);
    await expect(rootAsItWas('late')).rejects.toMatchObject({ status: 404 });
    await childAsItWas('second');
    await drop('child');
    await world.pass(8 * DAY_MS);
    await writeAll();
    await checkAll();

    // The store is lost. The new one has SSTables of keyspaces that it never held, and a log.
    await world.backUp();
    const saved = new Map([...models].map(([name, model]) => [name, model.copy()]));
    await writeAll();
    await world.restore();
    models = saved;
    await (await remember('twig'))('sprout');
    await world.pass(8 * DAY_MS);
    await checkAll();
    await world.backUp();
    await world.restore();
    await writeAll();
    await flushAll();
    await compactAll();
    await world.history.settings('second', { storageTier: 'cold' });
    await checkAll();

    // Rows with a TTL end, and their purge makes history of its own.
    for (let passes = 0; passes < 3; passes++) await world.pass(8 * DAY_MS);
    await checkAll();
    // A compaction in the background may commit beside a pass, and what it replaces is then left for the next.
    await vi.waitFor(async () => {
      await world.pass(8 * DAY_MS);
      const { manifests, sstableObjects } = await verifyStore(world.storage, world.runtime);
      expect(await world.keysUnder('shard/')).toHaveLength(manifests);
      expect([...(await world.keysUnder('sst/')), ...(await world.keysUnder('cold/'))]).toHaveLength(sstableObjects);
    }, 30_000);

    for (const name of [...models.keys()]) await drop(name);
    await world.crash();
    await world.pass(8 * DAY_MS);
    for (const prefix of ['sst/', 'cold/', 'shard/']) expect(await world.keysUnder(prefix)).toEqual([]);
    expect((await world.keysUnder('wal/')).filter((key) => /\/\d+$/.test(key))).toEqual([]);
  },
  120_000,
);
