import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import { MemoryStore } from '../../storage/store/memory-store.ts';
import { S3Store } from '../../storage/store/s3-store.ts';
import { checkStore } from '../../storage/store/self-check.ts';

/** Waits between attempts are cut out, and timeouts cut to a fifth. */
const hurried: Runtime = {
  ...systemRuntime,
  after: (delayMs, task) => systemRuntime.after(delayMs < 5000 ? 0 : delayMs / 5, task),
};

type Reply = (response: ServerResponse) => void;

const ok =
  (body = ''): Reply =>
  (response) =>
    response.end(body);
const refusal =
  (status: number, code: string): Reply =>
  (response) =>
    response.writeHead(status).end(`<Error><Code>${code}</Code><Message>${code}</Message></Error>`);
const lost: Reply = (response) => response.destroy();
const stalled: Reply = (response) => response.writeHead(200, { 'content-length': 100 }).write('the start');

/** A store on a local server that gives these replies in turn, and the last one from then on. */
async function storeThatReplies(...replies: Reply[]): Promise<{ store: S3Store; requests: string[] }> {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const reply = replies[Math.min(requests.length, replies.length - 1)];
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://127.0.0.1');
    const parts = [
      request.method,
      pathname,
      request.headers['if-none-match'],
      searchParams.get('continuation-token'),
      body,
    ];
    requests.push(parts.filter(Boolean).join(' '));
    reply(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('AWS_ENDPOINT_URL_S3', `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'test');
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'test');
  vi.stubEnv('AWS_PROFILE', undefined);
  const store = new S3Store('bucket', 'prefix/', hurried);
  onTestFinished(() => {
    store.close();
    server.close().closeAllConnections();
    vi.unstubAllEnvs();
  });
  return { store, requests };
}

describe('the S3 store', () => {
  const put = 'PUT /bucket/prefix/key * ours';

  test('resends the same bytes after a passing fault', async () => {
    const faults = [
      refusal(503, 'SlowDown'),
      refusal(429, 'TooMany'),
      refusal(409, 'ConditionalRequestConflict'),
      lost,
    ];
    const { store, requests } = await storeThatReplies(...faults, ok());
    expect(await store.create('key', Buffer.from('ours'))).toBe('mine');
    expect(requests).toEqual(Array(5).fill(put));
  });

  test.each([
    ['ours', 'mine'],
    ['not ours', 'theirs'],
  ])('reads the object when a lost reply is followed by 412: %s', async (stored, creation) => {
    const { store, requests } = await storeThatReplies(lost, refusal(412, 'PreconditionFailed'), lost, ok(stored));
    expect(await store.create('key', Buffer.from('ours'))).toBe(creation);
    expect(requests).toEqual([put, put, 'GET /bucket/prefix/key', 'GET /bucket/prefix/key']);
  });

  test('gives up in the end, and does not say that a write failed', async () => {
    const { store } = await storeThatReplies(refusal(500, 'InternalError'));
    await expect(store.create('key', Buffer.from('ours'))).rejects.toMatchObject({ kind: 'outcome_unknown' });
    await expect(store.get('key')).rejects.toMatchObject({ kind: 'unavailable' });
  });

  test.each([
    [404, 'NoSuchBucket'],
    [403, 'AccessDenied'],
  ])('does not take %i %s for an absent key, nor ask again', async (status, code) => {
    const { store, requests } = await storeThatReplies(refusal(status, code));
    await expect(store.get('key')).rejects.toMatchObject({ kind: 'unusable_store' });
    expect(requests).toHaveLength(1);
  });

  test('reads again when a body stalls', async () => {
    const { store } = await storeThatReplies(stalled, ok('whole'));
    expect(await store.get('key')).toEqual(Buffer.from('whole'));
  });

  test('follows a listing over its pages', async () => {
    const page = (key: string, rest: string): Reply =>
      ok(`<ListBucketResult><Contents><Key>prefix/${key}</Key><Size>1</Size></Contents>${rest}</ListBucketResult>`);
    const { store, requests } = await storeThatReplies(
      page('a/1', '<NextContinuationToken>more</NextContinuationToken>'),
      page('a/2', ''),
    );
    expect((await store.list('a/')).map(({ key }) => key)).toEqual(['a/1', 'a/2']);
    expect(requests[1]).toContain('more');
  });
});

describe('the start-up check refuses a store', () => {
  test.each<[string, (sound: MemoryStore) => Partial<MemoryStore>]>([
    ['ignores If-None-Match', () => ({ create: async () => 'mine' })],
    ['ranged read', () => ({ getRange: async () => Buffer.from('rival 0') })],
    ['in key order', (sound) => ({ list: async (prefix) => (await sound.list(prefix)).reverse() })],
  ])('and says "%s"', async (fault, override) => {
    const sound = new MemoryStore();
    const faulty = Object.assign(Object.create(sound), override(sound));
    await expect(checkStore(faulty, systemRuntime)).rejects.toThrow(fault);
  });
});
