import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import type { Shard } from '../../compute/shard/shard.ts';
import { TokenLocks } from '../../compute/write/token-locks.ts';
import { connect, createTable, openDatabase, times } from './fixture.ts';
import { WatchedStore } from './watched-store.ts';

describe('writes that read first', () => {
  it('count exactly, while the totals have to be fetched from the store too', async () => {
    const database = await openDatabase();
    await createTable(database, 'app.hits', 'k int PRIMARY KEY, n counter');
    await database.query('UPDATE app.hits SET n = n + 1000 WHERE k IN (0, 1, 2, 3, 4)');
    await database.restart();
    const client = await connect(database);
    const query = 'UPDATE app.hits SET n = n + ? WHERE k = ?';
    const moveOne = (from: number, to: number) => [
      { query, params: [-1, from] },
      { query, params: [1, to] },
    ];
    await Promise.all([
      ...times(500, (index) => client.execute(query, [2, index % 5])),
      ...times(100, (index) => client.batch(moveOne(index % 5, (index + 1) % 5), { counter: true })),
      database.flush('app'),
    ]);
    await database.restart();
    expect((await database.query('SELECT n FROM app.hits')).rows).toEqual(times(5, () => ({ n: '1200' })));
  });

  it('let one of many rivals win each round', async () => {
    const database = await openDatabase();
    await createTable(database, 'app.registers', 'k int PRIMARY KEY, round int, winner int');
    await database.query('INSERT INTO app.registers (k, round) VALUES (1, 0)');
    await database.restart();
    const client = await connect(database);
    for (let round = 0; round < 5; round++) {
      const claim = 'UPDATE app.registers SET round = ?, winner = ? WHERE k = 1 IF round = ?';
      const results = await Promise.all(times(40, (rival) => client.execute(claim, [round + 1, rival, round])));
      const winners = results.flatMap((result, rival) => (result.wasApplied() ? [rival] : []));
      const { rows } = await database.query('SELECT winner FROM app.registers WHERE k = 1');
      expect(winners).toEqual([rows[0].winner]);
      await database.flush('app');
    }
  });

  it('each delete another element of a list', async () => {
    const database = await openDatabase();
    await createTable(database, 'app.queues', 'k int PRIMARY KEY, l list<int>');
    await database.query('INSERT INTO app.queues (k, l) VALUES (1, ?)', [times(50, (index) => index)]);
    await database.restart();
    await Promise.all(times(48, () => database.query('DELETE l[0] FROM app.queues WHERE k = 1')));
    expect((await database.query('SELECT l FROM app.queues')).rows).toEqual([{ l: [48, 49] }]);
  });

  it('keep their order with plain writes that a driver stamps in the same millisecond', async () => {
    const database = await openDatabase();
    await createTable(database, 'app.t', 'k int PRIMARY KEY, v int');
    const client = await connect(database);
    for (let round = 0; round < 100; round++) {
      const inserted = await client.execute('INSERT INTO app.t (k, v) VALUES (1, ?) IF NOT EXISTS', [round]);
      expect(inserted.wasApplied()).toBe(true);
      expect((await client.execute('SELECT v FROM app.t WHERE k = 1')).first().v).toBe(round);
      await client.execute('DELETE FROM app.t WHERE k = 1');
    }
  });

  it('share log writes on one hot counter', async () => {
    const store = new WatchedStore();
    const database = await openDatabase(store);
    await createTable(database, 'app.hits', 'k int PRIMARY KEY, n counter');
    const client = await connect(database);
    const increment = () => client.execute('UPDATE app.hits SET n = n + 1 WHERE k = 1');
    await increment();
    const before = store.history.length;
    const release = store.holdLog();
    const increments = Promise.all(times(500, increment));
    await delay(30);
    release();
    await increments;
    expect(store.history.length - before).toBeLessThan(50);
    expect((await database.query('SELECT n FROM app.hits')).rows).toEqual([{ n: '501' }]);
  });

  it('say nothing of a write that is not durable yet', async () => {
    const store = new WatchedStore();
    const database = await openDatabase(store);
    await createTable(database, 'app.t', 'k int PRIMARY KEY, l list<int>');
    const client = await connect(database);
    const run = (cql: string) => client.execute(cql, [], { prepare: false });
    await run('INSERT INTO app.t (k, l) VALUES (1, [1, 2])');
    const release = store.holdLog();
    const replies = [
      run('DELETE FROM app.t WHERE k = 1').then(() => 'deleted'),
      run('UPDATE app.t SET l = [] WHERE k = 1 IF EXISTS').then((result) => result.wasApplied()),
      run('UPDATE app.t SET l[0] = 5 WHERE k = 1').catch((error) => error.code),
    ];
    const first = await Promise.race([...replies, delay(30, 'silence')]);
    release();
    expect(first).toBe('silence');
    expect(await Promise.all(replies)).toEqual(['deleted', false, 0x2200]);
  });
});

describe('token locks', () => {
  it('run tasks that share a token in turn, after a failure too, and others at once', async () => {
    const locks = new TokenLocks();
    const shard = {} as Shard;
    const order: string[] = [];
    const run = (tokens: number[], task: () => unknown) => locks.run(shard, tokens, (low) => ({ high: 0, low }), task);
    const failing = run([1, 2], () => delay(5).then(() => Promise.reject(order.push('first'))));
    const waiting = [run([2, 3], () => order.push('second')), run([3, 1], () => order.push('third'))];
    expect(run([4], () => order.push('unrelated'))).toBe(1);
    await Promise.allSettled([failing, ...waiting]);
    expect(order).toEqual(['unrelated', 'first', 'second', 'third']);
    await delay(0);
    expect(run([1, 2, 3], () => 'at once')).toBe('at once');
  });
});
