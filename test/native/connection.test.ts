import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { CqlError, type ErrorCode } from '../../cql/errors.ts';
import type { Trace } from '../../cql/system/state.ts';
import { CONNECTION_LIMITS } from '../../gateway/native/connection.ts';
import { TraceStore } from '../../gateway/native/traces.ts';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { byte, int, join, list, OP, short, shortBytes, string, value } from './messages.ts';
import { connected, RawClient } from './raw-client.ts';
import { oneValue, scriptedDoor, VOID } from './scripted-door.ts';

function sendQueries(client: RawClient, count: number): void {
  client.socket.write(
    join(...Array.from({ length: count }, (_, stream) => client.frame(stream, OP.query, client.queryBody('')))),
  );
}

describe('errors', () => {
  const QUORUM = short(4);
  const details = { keyspace: 'k', table: 't', function: { name: 'f', argumentTypes: ['int'] }, statementId: byte(7) };

  test.each<[ErrorCode, number, number, Buffer]>([
    ['server_error', 4, 0x0000, join()],
    ['protocol_error', 4, 0x000a, join()],
    ['bad_credentials', 4, 0x0100, join()],
    ['unavailable', 4, 0x1000, join(QUORUM, int(1), int(0))],
    ['overloaded', 4, 0x1001, join()],
    ['write_timeout', 5, 0x1100, join(QUORUM, int(0), int(1), string('SIMPLE'))],
    ['read_failure', 3, 0x1200, join(QUORUM, int(0), int(1), byte(0))],
    ['read_failure', 4, 0x1300, join(QUORUM, int(0), int(1), int(1), byte(0))],
    ['read_failure', 5, 0x1300, join(QUORUM, int(0), int(1), int(1), byte(4), int(0), short(0), byte(0))],
    ['function_failure', 3, 0x2200, join()],
    ['function_failure', 4, 0x1400, join(string('k'), string('f'), list([string('int')]))],
    ['syntax_error', 4, 0x2000, join()],
    ['unauthorized', 4, 0x2100, join()],
    ['invalid_query', 4, 0x2200, join()],
    ['config_error', 4, 0x2300, join()],
    ['already_exists', 4, 0x2400, join(string('k'), string('t'))],
    ['unprepared', 4, 0x2500, shortBytes(byte(7))],
  ])('%s on v%i has its code and body', async (name, version, code, body) => {
    const door = await scriptedDoor(() => Promise.reject(new CqlError(name, 'Why', details)));
    const answer = await (await connected(door.port, version)).query('', { consistency: 4 });
    expect([answer.error(), answer.take()]).toEqual([{ code, message: 'Why' }, body]);
  });

  test('a long message is cut between characters', async () => {
    const door = await scriptedDoor(() => Promise.reject(new CqlError('invalid_query', 'é'.repeat(40_000))));
    expect((await (await connected(door.port, 4)).query('')).error().message).toBe('é'.repeat(32_767));
  });

  test('a bug is logged, and its text is kept from the client', async () => {
    const bug = new TypeError('secret');
    const door = await scriptedDoor(() => Promise.reject(bug));
    const { code, message } = (await (await connected(door.port, 4)).query('')).error();
    expect([code, message.includes('secret'), door.errors]).toEqual([0, false, [bug]]);
  });
});

test('warnings and units stand before a result, where the protocol has room for them', async () => {
  const { port } = await scriptedDoor(() => ({ ...VOID, warnings: ['Careful'], readUnits: 3 }));
  const client = await connected(port, 4);
  const withPayload = (key: string): Buffer => join(list([join(string(key), value('x'))]), client.queryBody(''));
  const answer = await client.call(OP.query, withPayload('ebbdb-usage'), 0x06);
  expect(answer.result('void')).toMatchObject({
    traceId: expect.any(String),
    warnings: ['Careful'],
    payload: { 'ebbdb-read-units': '3', 'ebbdb-write-units': '0' },
  });
  expect((await client.call(OP.query, withPayload('other'), 0x04)).result('void').payload).toEqual({});
  expect((await (await connected(port, 3)).query('')).result('void').flags).toBe(0);
});

describe('flow', () => {
  test('reads past the limit wait for room, and answers overtake each other', async () => {
    const waiting: (() => void)[] = [];
    const { port } = await scriptedDoor(() => new Promise((resolve) => waiting.push(() => resolve(VOID))));
    const client = await connected(port, 4);
    const limit = CONNECTION_LIMITS.readsInFlight;
    sendQueries(client, limit + 2);
    await vi.waitFor(() => expect(waiting).toHaveLength(limit));
    waiting[5]();
    expect((await client.next()).stream).toBe(5);
    expect(waiting).toHaveLength(limit + 1);
    for (const finish of waiting) finish();
    await vi.waitFor(() => expect(waiting).toHaveLength(limit + 2));
    waiting[limit + 1]();
  });

  test('thousands of writes may be in flight together', async () => {
    const waiting: (() => void)[] = [];
    const { port } = await scriptedDoor(() => new Promise((resolve) => waiting.push(() => resolve(VOID))));
    const client = await connected(port, 4);
    const emptyBatch = client.frame(1, OP.batch, join(byte(0), list([]), short(1), byte(0)));
    client.socket.write(Buffer.alloc(emptyBatch.length * 5000, emptyBatch));
    await vi.waitFor(() => expect(waiting).toHaveLength(5000), { timeout: 10_000 });
    for (const finish of waiting) finish();
  });

  test('a client that does not read is not served, until it does', async () => {
    let served = 0;
    const { port } = await scriptedDoor(() => oneValue(Buffer.alloc(200_000, served++)));
    const client = await connected(port, 4);
    client.socket.pause();
    sendQueries(client, 250);
    await vi.waitFor(() => expect(served).toBeGreaterThan(0));
    await sleep(100);
    expect(served).toBeLessThan(200);
    client.socket.resume();
    for (let index = 0; index < 250; index++) {
      expect((await client.next()).rows().rows[0][0]?.equals(Buffer.alloc(200_000, index))).toBe(true);
    }
  });

  test('closing answers what is under way first', async () => {
    const run = vi.fn(() => sleep(100, VOID));
    const door = await scriptedDoor(run);
    const client = await connected(door.port, 5);
    const answer = client.query('');
    await vi.waitFor(() => expect(run).toHaveBeenCalled(), { interval: 1 });
    await door.close();
    expect((await answer).opcode).toBe(OP.result);
    await client.closed;
  });
});

test('a connection ends when its token does', async () => {
  let nowMs = 999;
  const { port } = await scriptedDoor(undefined, {
    anonymous: null,
    runtime: { ...systemRuntime, wallMs: () => nowMs },
  });
  const client = await connected(port, 4);
  await client.logIn('token', 'any');
  expect((await client.query('')).opcode).toBe(OP.result);
  nowMs = 1000;
  expect((await client.query('')).error()).toEqual({ code: 0x2100, message: expect.stringContaining('expired') });
  await client.closed;
});

test('only a client that never logs in is dropped for it', async () => {
  const deadlines: (() => void)[] = [];
  const after = (_delayMs: number, task: () => void): (() => void) => {
    deadlines.push(task);
    return () => {};
  };
  const { port } = await scriptedDoor(undefined, { runtime: { ...systemRuntime, after } });
  const [silent, started] = [new RawClient(port, 4), await connected(port, 4)];
  await silent.call(OP.options);
  for (const expire of deadlines) expire();
  await silent.closed;
  expect((await started.query('')).opcode).toBe(OP.result);
});

test("a tenant's traces are its own, and only the newest are kept", () => {
  const traces = new TraceStore();
  for (let startedAtMs = 0; startedAtMs < 150; startedAtMs++) traces.add('a', { startedAtMs } as Trace);
  expect([traces.of('a').length, traces.of('a')[0].startedAtMs, traces.of('b')]).toEqual([100, 50, []]);
});
