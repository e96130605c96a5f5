import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { MemoryStore } from '../../../storage/store/memory-store.ts';

export type Absence = 'drops connections' | 'never answers' | 'answers 503';

/** As much of S3 as the store uses, on loopback, until the test ends. It can go away and come back. */
export class LocalBucket {
  readonly url = 's3://bucket';
  absence: Absence | undefined = undefined;
  private readonly objects = new MemoryStore();

  /** Points this process's AWS_* variables at it. */
  static async start(): Promise<LocalBucket> {
    const bucket = new LocalBucket();
    const server = createServer((request, response) => bucket.serve(request, response).catch(() => response.destroy()));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    vi.stubEnv('AWS_ENDPOINT_URL_S3', `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    vi.stubEnv('AWS_ACCESS_KEY_ID', 'test');
    vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'test');
    vi.stubEnv('AWS_PROFILE', undefined);
    onTestFinished(() => {
      server.close().closeAllConnections();
      vi.unstubAllEnvs();
    });
    return bucket;
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { objects } = this;
    const body = await buffer(request);
    const refuse = (status: number, code: string) =>
      response.writeHead(status).end(`<Error><Code>${code}</Code><Message>${code}</Message></Error>`);
    if (this.absence === 'never answers') return;
    if (this.absence === 'drops connections') return response.destroy();
    if (this.absence === 'answers 503') return refuse(503, 'ServiceUnavailable');

    const { pathname, searchParams } = new URL(request.url ?? '', 'http://127.0.0.1');
    const key = decodeURIComponent(pathname.slice('/bucket/'.length));
    if (request.method === 'PUT') {
      return (await objects.create(key, body)) === 'mine' ? response.end() : refuse(412, 'PreconditionFailed');
    }
    if (request.method === 'DELETE') return objects.delete(key).then(() => response.writeHead(204).end());
    if (key === '') {
      const listed = await objects.list(searchParams.get('prefix') ?? '', Number(searchParams.get('max-keys')));
      const items = listed.map((each) => `<Contents><Key>${each.key}</Key><Size>${each.sizeBytes}</Size></Contents>`);
      return response.end(`<ListBucketResult>${items.join('')}</ListBucketResult>`);
    }
    const stored = await objects.get(key);
    const [first = 0, last = Infinity] = request.headers.range?.match(/\d+/g)?.map(Number) ?? [];
    return stored === undefined ? refuse(404, 'NoSuchKey') : response.end(stored.subarray(first, last + 1));
  }
}
