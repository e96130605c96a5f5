import { once } from 'node:events';
import { Agent, createServer, type IncomingMessage, request } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Latency {
  readonly putMs: number;
  readonly getMs: number;
}

const NO_TRAFFIC = { logPuts: 0, otherPuts: 0, putBytes: 0, sstableGets: 0, otherGets: 0, lists: 0, deletes: 0 };

export type Traffic = typeof NO_TRAFFIC;

/** Stands between EbbDB and MinIO. It counts the requests, and can make each take as long as S3 would. */
export class BucketProxy {
  readonly traffic: Traffic = { ...NO_TRAFFIC };
  private readonly agent = new Agent({ keepAlive: true });
  private readonly server = createServer({ keepAliveTimeout: 0, noDelay: true }, (incoming, response) => {
    const { method, url: path, headers } = incoming;
    this.count(incoming);
    const dueAtMs = performance.now() + (method === 'PUT' ? this.latency.putMs : this.latency.getMs);
    const forwarded = request(this.endpoint, { method, path, headers, agent: this.agent }, (answer) => {
      const reply = (): unknown => answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
      answer.on('error', () => response.destroy());
      if (dueAtMs <= performance.now()) reply();
      else setTimeout(reply, dueAtMs - performance.now());
    });
    incoming.pipe(forwarded).on('error', () => response.destroy());
  });

  constructor(
    private readonly endpoint: string,
    private readonly latency: Latency,
  ) {}

  /** Gives its own endpoint. */
  async listen(): Promise<string> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.server.close().closeAllConnections();
    this.agent.destroy();
  }

  private count({ method, url = '', headers }: IncomingMessage): void {
    const { traffic } = this;
    if (method === 'PUT') {
      traffic[url.includes('/wal/') ? 'logPuts' : 'otherPuts']++;
      traffic.putBytes += Number(headers['content-length']);
    } else if (method !== 'GET') traffic.deletes++;
    else if (url.includes('list-type=')) traffic.lists++;
    else traffic[url.includes('/sst/') ? 'sstableGets' : 'otherGets']++;
  }
}
