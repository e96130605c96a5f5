import { request } from 'node:http';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { LIMITS } from '../../cql/limits.ts';
import { startTestDatabase, type TestDatabase } from '../harness/database.ts';

let database: TestDatabase;

beforeAll(async () => {
  database = await startTestDatabase();
});

afterAll(async () => {
  await database.close();
  expect(database.errors).toEqual([]);
});

async function send(method: string, path: string, body?: RequestInit['body'], extra: Record<string, string> = {}) {
  const headers = { authorization: `Bearer ${database.token}`, ...extra };
  const response = await fetch(`${database.url}${path}`, { method, headers, body, duplex: 'half' });
  const { error } = (await response.json()) as { error?: object };
  return { status: response.status, allow: response.headers.get('allow'), ...error };
}

const QUERY = '{"cql": "SELECT key FROM system.local"}';

it.each([
  ['nothing', '', 'invalid_json', /empty/],
  ['cut JSON', '{"cql": ', 'invalid_json', /JSON/],
  ['bad UTF-8', Buffer.from('{"cql": "\xff"}', 'latin1'), 'invalid_json', /UTF-8/],
  ['deep nesting', `{"cql": "", "params": ${'['.repeat(200_000)}`, 'invalid_json', /64/],
  ['an array', '[]', 'invalid_request', /expected object/],
  ['no statement', '{}', 'invalid_request', /"cql"/],
  ['a misspelt field', '{"query": "SELECT"}', 'invalid_request', /"query"/],
  ['a field named __proto__', `{"__proto__": ${QUERY}}`, 'invalid_request', /not valid/],
  ['params as text', '{"cql": "", "params": "1"}', 'invalid_request', /array or an object/],
  ['a negative page size', '{"cql": "", "pageSize": -1}', 'invalid_request', /"pageSize"/],
  ['a mangled page state', '{"cql": "", "pageState": "a b"}', 'invalid_request', /previous page/],
])('refuses a body of %s', async (_name, body, code, message) => {
  expect(await send('POST', '/v1/cql', body)).toMatchObject({
    status: 400,
    code,
    message: expect.stringMatching(message),
  });
});

it('reads a body that an editor saved with a byte order mark', async () => {
  expect(await send('POST', '/v1/cql', `\ufeff${QUERY}`)).toMatchObject({ status: 200 });
});

it('says where a syntax error is', async () => {
  expect(await send('POST', '/v1/cql', '{"cql": "SELECT *\\nFORM t"}')).toMatchObject({
    position: { line: 2, column: 1 },
  });
});

it('reads a body of unknown length, up to the limit', async () => {
  expect(await send('POST', '/v1/cql', new Blob([QUERY]).stream())).toMatchObject({ status: 200 });
  const large = new Blob([new Uint8Array(LIMITS.requestBytes + 1)]).stream();
  expect(await send('POST', '/v1/cql', large)).toMatchObject({ status: 413, code: 'payload_too_large' });
});

it('refuses a declared length past the limit without waiting for the body', async () => {
  const headers = { authorization: `Bearer ${database.token}`, 'content-length': LIMITS.requestBytes + 1 };
  const call = request(`${database.url}/v1/cql`, { method: 'POST', headers });
  call.flushHeaders();
  expect(await new Promise((resolve) => call.on('response', ({ statusCode }) => resolve(statusCode)))).toBe(413);
  call.destroy();
});

it('takes a client that hangs up for no bug', async () => {
  const headers = { authorization: `Bearer ${database.token}`, 'content-length': 100 };
  const call = request(`${database.url}/v1/cql`, { method: 'POST', headers });
  call.write('{"cql"');
  const hungUp = new Promise((resolve) => call.on('error', resolve));
  await send('POST', '/v1/cql', QUERY);
  call.destroy();
  await hungUp;
  expect(await send('POST', '/v1/cql', QUERY)).toMatchObject({ status: 200 });
  expect(database.errors).toEqual([]);
});

it('refuses a compressed body', async () => {
  expect(await send('POST', '/v1/cql', QUERY, { 'content-encoding': 'gzip' })).toMatchObject({ status: 415 });
});

it('tells a wrong route from a wrong method', async () => {
  expect(await send('GET', '/v1/nothing')).toMatchObject({ status: 404, code: 'not_found' });
  expect(await send('GET', '/v1/cql')).toMatchObject({ status: 405, allow: 'POST' });
  expect(await send('GET', '/v1/keyspaces/shop/flush')).toMatchObject({ status: 405, code: 'method_not_allowed' });
  expect(await send('POST', '/v1/keyspaces/%E0%A4%A/flush')).toMatchObject({ status: 404 });
});

it.each(['from=yesterday', 'from=2030-02-30', 'form=2030-01-01', 'from=2030-02-01&to=2030-01-01'])(
  'refuses usage?%s',
  async (query) => {
    expect(await send('GET', `/v1/usage?${query}`)).toMatchObject({ status: 400, code: 'invalid_request' });
  },
);
