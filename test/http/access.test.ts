import { decodeJwt, decodeProtectedHeader, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { startTestDatabase, type TestDatabase } from '../harness/database.ts';
import { httpClient } from '../harness/http-client.ts';

const CREATE_SHOP = "CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}";

let database: TestDatabase;
let clockAheadMs = 0;

beforeAll(async () => {
  database = await startTestDatabase({ runtime: { ...systemRuntime, wallMs: () => Date.now() + clockAheadMs } });
});

afterAll(async () => {
  await database.close();
  expect(database.errors).toEqual([]);
});

function asAdmin<Reply>(path: string, body: unknown): Promise<Reply> {
  return database.request('POST', `/v1/admin/${path}`, body, database.adminToken);
}

async function issue(tenant: string, expiresIn?: unknown): Promise<string> {
  return (await asAdmin<{ token: string }>(`tenants/${tenant}/tokens`, { role: 'owner', expiresIn })).token;
}

async function badTokens(): Promise<string[]> {
  const claims = decodeJwt(database.token);
  const { kid } = decodeProtectedHeader(database.token);
  const [header, , signature] = database.token.split('.');
  const { privateKey } = await generateKeyPair('EdDSA');
  const expired = await issue('dev', 60);
  await database.request('GET', '/v1/status', undefined, expired);
  clockAheadMs += 62_000;
  return [
    '',
    'not-a-token',
    expired,
    [header, database.adminToken.split('.')[1], signature].join('.'),
    new UnsecuredJWT(claims).encode(),
    await new SignJWT(claims).setProtectedHeader({ alg: 'EdDSA', kid }).sign(privateKey),
    await new SignJWT(claims).setProtectedHeader({ alg: 'EdDSA', kid: 'other' }).sign(privateKey),
    await new SignJWT(claims).setProtectedHeader({ alg: 'HS256', kid }).sign(new Uint8Array(32)),
  ];
}

it('guards every route of /openapi.json but two', async () => {
  type Document = { paths: Record<string, Record<string, { security: object[] }>> };
  const { paths } = (await (await fetch(`${database.url}/openapi.json`)).json()) as Document;
  const tokens = await badTokens();
  const open = [];
  for (const [template, operations] of Object.entries(paths)) {
    for (const [operation, { security }] of Object.entries(operations)) {
      const method = operation.toUpperCase();
      const path = template.replace(/{\w+}/, 'dev');
      const { status } = await fetch(`${database.url}${path}`, { method });
      if (status === 200) {
        open.push(path);
        continue;
      }
      expect(status).toBe(401);
      for (const token of tokens) {
        const reply = database.request(method, path, undefined, token);
        await expect(reply).rejects.toMatchObject({ status: 401, code: 'bad_credentials' });
      }
      const otherKind = 'admin' in security[0] ? database.token : database.adminToken;
      await expect(database.request(method, path, undefined, otherKind)).rejects.toMatchObject({ status: 403 });
    }
  }
  expect(open).toEqual(['/healthz', '/openapi.json']);
  expect(Object.keys(paths)).toContain('/v1/admin/tenants/{id}/tokens');
});

describe('administration', () => {
  it.each(['', 'Acme', '../up', 'a@b', 'a'.repeat(64), 7])('refuses the tenant id %j', async (id) => {
    await expect(asAdmin('tenants', { id })).rejects.toMatchObject({ status: 400, code: 'invalid_request' });
  });

  it('refuses a tenant that exists, and a token for one that does not', async () => {
    await expect(asAdmin('tenants', { id: 'dev' })).rejects.toMatchObject({ status: 409 });
    await expect(issue('absent')).rejects.toMatchObject({ status: 404 });
  });

  it.each([{}, { role: 'admin' }, ...[0, 1.5, '1y', '9999d'].map((expiresIn) => ({ role: 'owner', expiresIn }))])(
    'refuses a token for %j',
    async (body) => {
      await expect(asAdmin('tenants/dev/tokens', body)).rejects.toMatchObject({ status: 400 });
    },
  );

  it.each([
    ['2h', 7200],
    [90, 90],
    [undefined, 30 * 86_400],
  ])('makes a token for %j last %i seconds', async (expiresIn, seconds) => {
    const { exp = 0, iat = 0 } = decodeJwt(await issue('dev', expiresIn));
    expect([seconds, seconds + 1]).toContain(exp - iat);
  });
});

it('keeps tenants with the same names apart, through a restart', async () => {
  await asAdmin('tenants', { id: 'acme' });
  const acme = httpClient(database.url, await issue('acme'));
  await database.query(CREATE_SHOP);
  await database.query('CREATE TABLE shop.items (k int PRIMARY KEY, secret text)');
  await database.query("INSERT INTO shop.items (k, secret) VALUES (1, 'dev only')");
  const read = 'SELECT * FROM shop.items WHERE k = ?';
  await database.query(read, [1]);

  await expect(acme.query(read, [1])).rejects.toMatchObject({ code: 'invalid_query' });
  await expect(acme.flush('shop')).rejects.toMatchObject({ status: 404 });
  expect(await acme.request('GET', '/v1/status')).toEqual({ shards: [] });
  expect(await acme.request('GET', '/v1/usage')).toMatchObject({ writeUnits: 0, series: [] });
  for (const cql of ['DESCRIBE SCHEMA', 'SELECT * FROM system_schema.columns', 'SELECT * FROM system.size_estimates']) {
    expect(JSON.stringify((await database.query(cql)).rows)).toContain('shop');
    expect(JSON.stringify((await acme.query(cql)).rows)).not.toContain('shop');
  }

  await acme.query(CREATE_SHOP);
  await acme.query('CREATE TABLE shop.items (k int PRIMARY KEY, price int)');
  await acme.query('INSERT INTO shop.items (k, price) VALUES (1, 5)');
  await database.restart();
  expect((await acme.query(read, [1])).rows).toEqual([{ k: 1, price: 5 }]);
  await acme.query('DROP KEYSPACE shop');
  expect((await database.query(read, [1])).rows).toEqual([{ k: 1, secret: 'dev only' }]);
});
