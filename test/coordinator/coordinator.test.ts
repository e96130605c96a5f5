import { describe, expect, it, onTestFinished } from 'vitest';
import { StaleCall } from '../../compute/contract.ts';
import { ComputeNode } from '../../compute/node/compute-node.ts';
import { viewOf } from '../../cql/bytes/byte-writer.ts';
import type { SchemaEvent } from '../../cql/schema/model.ts';
import type { Prepared, Result, Session } from '../../gateway/coordinator/contract.ts';
import { StatementCoordinator } from '../../gateway/coordinator/coordinator.ts';
import { retryStale } from '../../gateway/coordinator/retry.ts';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { REPLICATION, Site } from '../control-plane/fixture.ts';

const OPTIONS = { values: [], pageSize: 0, pagingState: null, timestamp: null, nowSeconds: null };
const DEV: Session = { tenant: 'dev', role: 'owner', keyspace: null, address: '127.0.0.1', port: 9042 };
const ACME: Session = { ...DEV, tenant: 'acme' };

class Gateway extends StatementCoordinator {
  async query(cql: string, session = DEV): Promise<Result> {
    return this.execute(session, await this.plan(session, cql, null), OPTIONS);
  }

  lookUp({ id }: Prepared, session = DEV): Prepared {
    return this.find(session, viewOf(id), 0);
  }
}

/** Two gateways on one node. The second has its own copy of the catalog, which lags until it is refreshed. */
async function twoGateways(): Promise<Gateway[]> {
  const site = new Site(systemRuntime);
  const catalog = await site.open();
  await catalog.join();
  await catalog.createTenant('acme');
  const { storage } = site;
  const compute = new ComputeNode({ id: 'node', storage, runtime: systemRuntime, catalog, onError: site.onError });
  onTestFinished(async () => {
    await compute.close();
    await catalog.close();
    expect(site.errors).toEqual([]);
  });
  const cluster = { datacenter: 'datacenter1', traces: { of: () => [] } };
  const gateways = [catalog, await site.open()].map(
    (controlPlane) => new Gateway({ controlPlane, compute, environment: systemRuntime, ...cluster }),
  );
  await gateways[0].query(`CREATE KEYSPACE shop ${REPLICATION}`);
  await gateways[0].query('CREATE TABLE shop.items (k int PRIMARY KEY)');
  return gateways;
}

describe('a prepared statement', () => {
  it('has one id on every gateway, which depends on the keyspace only if its names do', async () => {
    const [first, second] = await twoGateways();
    const { id } = await first.prepare(DEV, 'SELECT * FROM shop.items', null);
    expect((await second.prepare(DEV, 'SELECT * FROM shop.items', 'system')).id).toEqual(id);

    await first.query(`CREATE KEYSPACE depot ${REPLICATION}`);
    await first.query('CREATE TABLE depot.items (name text PRIMARY KEY)');
    const inShop = await first.prepare(DEV, 'SELECT * FROM items', 'shop');
    const inDepot = await first.prepare(DEV, 'SELECT * FROM items', 'depot');
    expect([inShop, inDepot].map((prepared) => first.lookUp(prepared).plan.columns[0].name)).toEqual(['k', 'name']);
  });

  it('is told apart from one whose id begins with the same four bytes', async () => {
    const [gateway] = await twoGateways();
    const statements = [43217, 75139].map((key) => `SELECT * FROM shop.items WHERE k = ${key}`);
    const [first, second] = await Promise.all(statements.map((cql) => gateway.prepare(DEV, cql, null)));
    expect(first.id.subarray(0, 4)).toEqual(second.id.subarray(0, 4));
    expect([gateway.lookUp(first).cql, gateway.lookUp(second).cql]).toEqual(statements);
  });

  it('is unknown to other tenants', async () => {
    const [gateway] = await twoGateways();
    const prepared = await gateway.prepare(DEV, 'SELECT * FROM shop.items', null);
    const unprepared = { code: 'unprepared', details: { statementId: prepared.id } };
    expect(() => gateway.lookUp(prepared, ACME)).toThrow(expect.objectContaining(unprepared));
  });

  it('is planned again when its own keyspace changes, and forgotten with its table', async () => {
    const [gateway] = await twoGateways();
    const prepared = await gateway.prepare(DEV, 'SELECT * FROM shop.items', null);
    await gateway.query(`CREATE KEYSPACE depot ${REPLICATION}`);
    expect(gateway.lookUp(prepared)).toBe(prepared);
    await gateway.query('ALTER TABLE shop.items ADD v text');
    expect(gateway.lookUp(prepared).plan.columns).toHaveLength(2);
    await gateway.query('DROP TABLE shop.items');
    expect(() => gateway.lookUp(prepared)).toThrow(expect.objectContaining({ code: 'unprepared' }));
  });

  it("makes way for newer ones of its tenant, and for no other tenant's", async () => {
    const [gateway] = await twoGateways();
    const cql = 'SELECT key FROM system.local';
    const [own, other] = [await gateway.prepare(DEV, cql, null), await gateway.prepare(ACME, cql, null)];
    for (let extra = 0; extra < 5; extra++) await gateway.prepare(DEV, cql + ' '.repeat(1_000_000 + extra), null);
    expect(() => gateway.lookUp(own)).toThrow(expect.objectContaining({ code: 'unprepared' }));
    expect(gateway.lookUp(other, ACME)).toBe(other);
  });
});

describe('a gateway with an old schema', () => {
  it('plans again when a shard refuses its call', async () => {
    const [first, second] = await twoGateways();
    await second.query('INSERT INTO shop.items (k) VALUES (1)');
    await first.query('TRUNCATE shop.items');
    await second.query('INSERT INTO shop.items (k) VALUES (2)');
    await first.query('ALTER TABLE shop.items ADD v text');
    expect(await second.query('SELECT * FROM shop.items')).toMatchObject({ rowCount: 1, columns: [{}, { name: 'v' }] });
  });

  it('gives up, with a safe error, on a schema that never rests', async () => {
    const forEver = retryStale({ refresh: async () => {} }, () => Promise.reject(new StaleCall()));
    await expect(forEver).rejects.toMatchObject({ code: 'overloaded' });
  });
});

describe('schema changes', () => {
  it('all take effect when they race through two gateways, and one wins each name', async () => {
    const gateways = await twoGateways();
    const creations = ['a', 'b', 'c', 'd'].flatMap((name) =>
      gateways.map((gateway) => gateway.query(`CREATE TABLE shop.${name} (k int PRIMARY KEY)`)),
    );
    const failures = (await Promise.allSettled(creations)).filter((outcome) => outcome.status === 'rejected');
    expect(failures).toMatchObject(Array(4).fill({ reason: { code: 'already_exists' } }));
    expect(await gateways[0].query('SELECT * FROM shop.d')).toMatchObject({ rowCount: 0 });
  });

  it('are told to the listeners of their tenant, unless nothing changed', async () => {
    const [gateway] = await twoGateways();
    const heard: SchemaEvent[] = [];
    const unsubscribe = gateway.onSchemaEvent('dev', (event) => heard.push(event));
    await gateway.query(`CREATE KEYSPACE shop ${REPLICATION}`, ACME);
    expect(await gateway.query('DROP TABLE IF EXISTS shop.absent')).toMatchObject({ kind: 'void' });
    await gateway.query('DROP TABLE shop.items');
    unsubscribe();
    await gateway.query('DROP KEYSPACE shop');
    expect(heard).toEqual([{ change: 'DROPPED', target: 'TABLE', keyspace: 'shop', name: 'items' }]);
  });
});
