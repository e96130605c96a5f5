import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { openStore } from '../../storage/store/open-store.ts';
import { S3Store } from '../../storage/store/s3-store.ts';
import { hasS3, testStoreUrl } from '../harness/stores.ts';

test('only cold objects are put in the infrequent-access class', async () => {
  const classes: unknown[] = [];
  const server = createServer((request, response) => {
    classes.push(request.headers['x-amz-storage-class']);
    request.resume().on('end', () => response.end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('AWS_ENDPOINT_URL_S3', `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'test');
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'test');
  const store = new S3Store('bucket', '', systemRuntime);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    store.close();
    server.close();
  });
  for (const key of ['cold/sst/a', 'sst/cold/a']) await store.create(key, Buffer.of(1));
  expect(classes).toEqual(['STANDARD_IA', undefined]);
});

test.runIf(hasS3)('MinIO, which has no such class, keeps cold objects in its usual one', async () => {
  const storage = await openStore(await testStoreUrl('s3', ''), systemRuntime);
  onTestFinished(storage.close);
  const keys = ['cold/sst/a', 'cold/sst/b'];
  const created = await Promise.all(keys.map((key) => storage.objects.create(key, Buffer.alloc(3_000_000, 7))));
  expect(created).toEqual(['mine', 'mine']);
  expect(await storage.objects.getRange(keys[1], 2_999_999, 1)).toEqual(Buffer.of(7));
});
