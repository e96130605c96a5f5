import { describe, expect, it, vi } from 'vitest';
import { JumpingRuntime } from '../harness/jumping-runtime.ts';
import { connect } from '../writes/fixture.ts';
import { DAY_MS, expectRefusal, History, TABLE } from './fixture.ts';

describe('the settings of a keyspace', () => {
  it('change one at a time, outlast schema changes and a restart, and pass to a branch', async () => {
    const history = await History.start();
    await history.create('shop');
    const made = await history.settings('shop');
    expect(made).toEqual({
      name: 'shop',
      storageTier: 'standard',
      availability: 'on-demand',
      retentionSeconds: 7 * 86_400,
      createdAt: made.earliestAt,
      earliestAt: expect.any(String),
      branchedFrom: null,
    });
    await history.settings('shop', { retentionSeconds: 35 * 86_400 });
    const settings = { retentionSeconds: 35 * 86_400, storageTier: 'cold' };
    expect(await history.settings('shop', { storageTier: 'cold', availability: 'on-demand' })).toMatchObject(settings);
    await history.run('shop', TABLE);
    await history.database.restart();
    const at = await history.moment();
    const branch = await history.branch('shop', 'copy', at);
    expect(branch).toMatchObject({ ...settings, name: 'copy', branchedFrom: { keyspace: 'shop', at } });
    expect(await history.settings('copy')).toEqual(branch);
  });

  it('refuse what is out of range or not built', async () => {
    const history = await History.start();
    await history.create('shop');
    for (const retentionSeconds of [-1, 1.5, 35 * 86_400 + 1, '60', null]) {
      await expectRefusal(history.settings('shop', { retentionSeconds }), 400, /35 days/);
    }
    await expectRefusal(history.settings('shop', { availability: 'always-on' }), 400, /not supported/);
    await expectRefusal(history.settings('shop', { storageTier: 'hot' }), 400, /standard.*cold/);
    await expectRefusal(history.settings('shop', { retention: 5 }), 400, /retention/);
    await expectRefusal(history.settings('system', {}), 404, /no keyspace/);
  });
});

describe('a request for a branch', () => {
  it('is refused for a bad name, source or time, and leaves nothing behind', async () => {
    const history = await History.start();
    const early = await history.moment();
    await history.create('shop', TABLE);
    await history.create('gone');
    await history.run('gone', 'DROP KEYSPACE gone');
    await history.moment();

    await expectRefusal(history.branch('shop', 'shop'), 409, /exists already/);
    for (const name of ['', 'a-b', 'a'.repeat(49)]) await expectRefusal(history.branch('shop', name), 400, /name of/);
    await expectRefusal(history.branch('shop', 'system_auth'), 400, /belongs to the system/);
    for (const source of ['Shop', 'system']) await expectRefusal(history.branch(source, 'b'), 404, /no keyspace/);
    await expectRefusal(history.branch('gone', 'b'), 404, /was dropped.* its drop at \d{4}/);
    await expectRefusal(history.branch('gone', 'b', await history.moment()), 400, /on record.* its drop at/);
    await expectRefusal(history.branch('shop', 'b', early), 400, /on record.* to now/);
    await expectRefusal(history.branch('shop', 'b', '2999-01-01T00:00:00+02:00'), 400, /in the future/);
    for (const at of ['', 'yesterday', '2020-01-01T00:00:00', '2020-02-30T00:00:00Z']) {
      await expectRefusal(history.branch('shop', 'b', at), 400, /ISO 8601/);
    }
    expect(await history.keyspaces()).toEqual(['shop']);
    expect(history.database.errors).toEqual([]);
  });

  it("cannot reach another tenant's keyspace, live or dropped", async () => {
    const history = await History.start();
    const { request, adminToken } = history.database;
    await history.create('shop', TABLE);
    const at = await history.moment();
    await request('POST', '/v1/admin/tenants', { id: 'acme' }, adminToken);
    const tokens = '/v1/admin/tenants/acme/tokens';
    const { token } = await request<{ token: string }>('POST', tokens, { role: 'owner' }, adminToken);
    const branch = () => request('POST', '/v1/keyspaces/shop/branches', { name: 'copy', at }, token);
    await expectRefusal(branch(), 404, /no keyspace/);
    await history.run('shop', 'DROP KEYSPACE shop');
    await expectRefusal(branch(), 404, /no keyspace/);
  });

  it('reaches back as far as retention, which brings nothing back when it is raised', async () => {
    const runtime = new JumpingRuntime();
    const history = await History.start({ runtime });
    await history.create('shop', TABLE);
    await history.insert('shop', [1]);
    const at = await history.moment();
    runtime.jump(6.9 * DAY_MS);
    await history.branch('shop', 'within', at);
    expect(await history.keys('within')).toEqual([1]);

    runtime.jump(0.2 * DAY_MS);
    await expectRefusal(history.branch('shop', 'beyond', at), 400, /beyond the retention/);
    const { earliestAt } = await history.settings('shop', { retentionSeconds: 30 * 86_400 });
    await expectRefusal(history.branch('shop', 'beyond', at), 400, new RegExp(`from ${earliestAt} to now`));
    await history.branch('shop', 'earliest', earliestAt);

    await history.settings('shop', { retentionSeconds: 0 });
    await history.branch('shop', 'present');
    expect([await history.keys('earliest'), await history.keys('present')]).toEqual([[1], [1]]);
  });

  it('gives one of several with the same name, and survives schema changes around it', async () => {
    const history = await History.start({ shards: 3 });
    await history.create('shop', TABLE);
    await history.insert('shop', [1]);
    const changes = history.run('shop', ...[1, 2, 3, 4, 5].map((n) => `ALTER TABLE t ADD c${n} int`));
    const outcomes = await Promise.allSettled([1, 2, 3, 4].map(() => history.branch('shop', 'copy')));
    await changes;
    const statuses = outcomes.map((outcome) => (outcome.status === 'fulfilled' ? 200 : outcome.reason.status));
    expect(statuses.sort()).toEqual([200, 409, 409, 409]);
    expect(await history.keys('copy')).toEqual([1]);
  });

  it("shows up in a connected driver's metadata", async () => {
    const history = await History.start();
    await history.create('shop', TABLE);
    await history.insert('shop', [1]);
    const client = await connect(history.database, { isMetadataSyncEnabled: true, refreshSchemaDelay: 1 });
    await history.branch('shop', 'copy');
    await vi.waitFor(() => expect(client.metadata.keyspaces).toHaveProperty('copy'), 5000);
    expect((await client.execute('SELECT k FROM copy.t')).first().k).toBe(1);
  });
});

it('holds every acknowledged write after the clock went back, and stamps its own above them', async () => {
  const runtime = new JumpingRuntime();
  const history = await History.start({ runtime });
  await history.create('shop', TABLE, "INSERT INTO t (k, v) VALUES (1, 'flushed')");
  await history.database.flush('shop');
  runtime.jump(20_000);
  await history.run('shop', "INSERT INTO t (k, v) VALUES (2, 'logged')");
  runtime.jump(-DAY_MS);
  await history.branch('shop', 'copy');
  expect(await history.keys('copy')).toEqual([1, 2]);
  await history.run('copy', "UPDATE t SET v = 'changed' WHERE k IN (2, 1)");
  expect(await history.rows('copy', 'SELECT v FROM t')).toEqual([{ v: 'changed' }, { v: 'changed' }]);
});
