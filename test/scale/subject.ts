import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { openStore } from '../../storage/store/open-store.ts';
import { type Door, Load, type Request } from '../bench/client/load.ts';
import { nativeDoor } from '../bench/client/native-door.ts';
import { complete, cpuSeconds, type Measurement, SATURATING, time } from '../bench/measure.ts';
import { startProcess, type TestProcess } from '../harness/process.ts';
import { testStoreUrl } from '../harness/stores.ts';
import { connected } from '../native/raw-client.ts';
import { BucketProxy, type Latency, type Traffic } from './bucket-proxy.ts';

export const MIB = 2 ** 20;

export interface Settings {
  readonly store: 'folder' | 's3';
  readonly dir: string;
  readonly nodeArgs: readonly string[];
}

/** What some work cost the server. */
export interface Cost {
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly peakMib: number;
  /** To the bucket. On a folder, all that it wrote, replies included. */
  readonly writtenBytes: number;
  /** Null on a folder. */
  readonly traffic: Traffic | null;
}

/** A real `ebbdb dev` with default settings, on a store of its own, that has the keyspace `bench`. */
export class Subject {
  private server!: TestProcess;

  private constructor(
    private readonly settings: Settings,
    private readonly folder: string,
    private readonly storeUrl: string,
    private readonly proxy: BucketProxy | null,
    private readonly env: Record<string, string>,
  ) {}

  static async start(settings: Settings, latency: Latency = { putMs: 0, getMs: 0 }): Promise<Subject> {
    const folder = mkdtempSync(join(settings.dir, 'ebbdb-scale-'));
    const storeUrl = await testStoreUrl(settings.store, folder);
    const proxy = settings.store === 's3' ? new BucketProxy(String(process.env.AWS_ENDPOINT_URL_S3), latency) : null;
    const subject = new Subject(
      settings,
      folder,
      storeUrl,
      proxy,
      proxy ? { AWS_ENDPOINT_URL_S3: await proxy.listen() } : {},
    );
    await subject.launch();
    // After the launch, so that it runs once the server has been ended.
    process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
    await subject.define([
      "CREATE KEYSPACE bench WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
    ]);
    return subject;
  }

  get pid(): number {
    return this.server.pid;
  }

  get setupDoor(): Door {
    return nativeDoor(this.server.cqlPort);
  }

  get measuredDoor(): Door {
    return this.setupDoor;
  }

  async define(statements: readonly string[]): Promise<void> {
    for (const cql of statements) await this.server.query(cql);
  }

  /** Sends `count` requests and checks each answer. */
  send(kind: Request, count: number, inFlight = SATURATING): Promise<void> {
    return complete(this, new Load([kind], count), inFlight);
  }

  /** Sends requests for so long, and checks each answer. */
  async sendFor(kind: Request, seconds: number, inFlight = SATURATING): Promise<Measurement & { sent: number }> {
    const load = new Load([kind]);
    const measurement = await time(this, load, inFlight, { warmUpSeconds: seconds / 5, seconds });
    if (load.failed > 0) throw new Error(`${load.failed} requests failed, the last with: ${load.lastFailure}`);
    return { ...measurement, sent: load.sent };
  }

  /** Reads every page of a result, and checks how many rows it has. */
  async page(cql: string, expectedRows: number): Promise<{ pages: number; bytes: number }> {
    const client = await connected(this.server.cqlPort, 4);
    let [pages, rows] = [0, 0];
    let pagingState: Buffer | undefined;
    do {
      const answer = (await client.query(cql, { pageSize: 5000, pagingState })).result('rows');
      pagingState = answer.metadata(false).pagingState;
      rows += answer.int();
      pages++;
    } while (pagingState !== undefined);
    client.socket.destroy();
    if (rows !== expectedRows) throw new Error(`${cql} gave ${rows} rows, not ${expectedRows}`);
    return { pages, bytes: client.bytesReceived };
  }

  /** Calls the API of the keyspace. Not with `fetch`, which gives up on a compaction of five minutes. */
  async keyspace(method: string, path: string, body = {}): Promise<void> {
    const headers = { authorization: `Bearer ${this.server.token}`, 'content-type': 'application/json' };
    const sent = request(`${this.server.url}/v1/keyspaces/bench${path}`, { method, headers, agent: false });
    const [response] = await once(sent.end(JSON.stringify(body)), 'response');
    const reply = await text(response);
    if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${reply}`);
  }

  /** What the newest manifests name. */
  async liveBytes(): Promise<number> {
    return (await this.server.request<{ storedBytes: number }>('GET', '/v1/usage')).storedBytes;
  }

  async cost<Result>(work: () => Promise<Result>): Promise<Cost & { result: Result }> {
    // This starts the kernel's high-water mark of resident memory anew.
    writeFileSync(`/proc/${this.pid}/clear_refs`, '5');
    const traffic = this.proxy && { ...this.proxy.traffic };
    const before = { ms: performance.now(), cpu: cpuSeconds(this.pid), written: this.writtenBytes() };
    const result = await work();
    for (const [kind, count] of Object.entries(this.proxy?.traffic ?? {}) as [keyof Traffic, number][]) {
      if (traffic !== null) traffic[kind] = count - traffic[kind];
    }
    return {
      result,
      seconds: (performance.now() - before.ms) / 1000,
      cpuSeconds: cpuSeconds(this.pid) - before.cpu,
      peakMib: this.kernelFigure('status', 'VmHWM') / 1024,
      writtenBytes: this.writtenBytes() - before.written,
      traffic,
    };
  }

  /** With nothing cached. */
  async restart(): Promise<void> {
    await this.halt();
    await this.launch();
  }

  async close(): Promise<void> {
    await this.halt();
    this.proxy?.close();
    rmSync(this.folder, { recursive: true });
    if (this.proxy === null) return;
    const bucket = await openStore(this.storeUrl, systemRuntime);
    for (const { key } of await bucket.objects.list('')) await bucket.objects.delete(key);
    bucket.close();
  }

  private async launch(): Promise<void> {
    const { env, storeUrl: store, settings } = this;
    this.server = await startProcess({ dataDir: join(this.folder, 'data'), store, env, nodeArgs: settings.nodeArgs });
  }

  private async halt(): Promise<void> {
    const { code } = await this.server.stop();
    if (code !== 0 || this.server.output().includes('Unexpected error')) console.error(this.server.output());
  }

  private writtenBytes(): number {
    return this.proxy?.traffic.putBytes ?? this.kernelFigure('io', 'wchar');
  }

  private kernelFigure(file: string, name: string): number {
    return Number(
      new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(readFileSync(`/proc/${this.pid}/${file}`, 'latin1'))?.[1],
    );
  }
}
