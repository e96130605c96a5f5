import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Load, type Request } from './client/load.ts';
import { scramble } from './client/values.ts';
import type { Workload } from './requests.ts';
import type { Server } from './servers.ts';

/** 64 on each of 4 connections. */
export const SATURATING = 256;
const AUDITED_WRITES = 200;
/** The unit of the times in /proc. */
const TICKS_PER_SECOND = 100;

export interface Measurement {
  readonly perSecond: number;
  readonly p99Ms: number;
  /** In cores. */
  readonly serverCpu: number;
  readonly clientCpu: number;
  readonly cpuMicrosPerRequest: number;
  readonly failed: number;
}

export interface Timing {
  readonly warmUpSeconds: number;
  readonly seconds: number;
}

/** Makes the keyspace, and loads and compacts the tables that the workloads read. */
export async function prepareServer(server: Server, workloads: readonly Workload[], rows: number): Promise<void> {
  await run(server, ["CREATE KEYSPACE bench WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}"]);
  for (const { schema, fill, fillRequests } of new Set(workloads.map(({ table }) => table))) {
    if (fill === undefined) continue;
    await run(server, schema);
    await complete(server, new Load([fill], fillRequests ?? rows / (fill.batch ?? 1)), SATURATING);
  }
  await server.flushAndCompact();
}

/** A table that a workload writes is dropped afterwards, so that its compactions do not slow the next. */
export async function measure(server: Server, workload: Workload, timing: Timing): Promise<Measurement> {
  const { table } = workload;
  if (table.fill === undefined) await run(server, table.schema);
  const load = new Load(workload.requests);
  const measurement = await time(server, load, workload.inFlight ?? SATURATING, timing);
  if (load.failed > 0) console.error(`${load.failed} requests failed, the last with: ${load.lastFailure}`);
  else if (workload.audit) await audit(server, workload.audit(load.sent), load.sent);
  if (table.fill === undefined)
    await run(server, [
      `DROP MATERIALIZED VIEW IF EXISTS bench.${table.name}_by_team`,
      `DROP TABLE bench.${table.name}`,
    ]);
  return measurement;
}

export async function time(
  server: Pick<Server, 'pid' | 'measuredDoor'>,
  load: Load,
  inFlight: number,
  timing: Timing,
): Promise<Measurement> {
  const [measurement] = await Promise.all([observe(server, load, timing), server.measuredDoor(load, inFlight)]);
  return measurement;
}

async function observe(server: Pick<Server, 'pid'>, load: Load, timing: Timing): Promise<Measurement> {
  await sleep(timing.warmUpSeconds * 1000);
  load.endWarmUp();
  const before = { ms: performance.now(), server: cpuSeconds(server.pid), client: cpuSeconds(process.pid) };
  await sleep(timing.seconds * 1000);
  load.limit = load.sent;
  const seconds = (performance.now() - before.ms) / 1000;
  const serverSeconds = cpuSeconds(server.pid) - before.server;
  return {
    perSecond: load.answered / seconds,
    serverCpu: serverSeconds / seconds,
    clientCpu: (cpuSeconds(process.pid) - before.client) / seconds,
    cpuMicrosPerRequest: (serverSeconds * 1e6) / load.answered,
    p99Ms: load.percentileMs(0.99),
    failed: load.failed,
  };
}

/** Reads back a sample of the `total` writes. */
function audit(server: Server, readBack: Request, total: number): Promise<void> {
  const { cql, bind, expect } = readBack;
  const sampled = (n: number): number => scramble(n) % total;
  const request: Request = {
    cql: typeof cql === 'string' ? cql : (n) => cql(sampled(n)),
    bind: bind && ((values, n) => bind(values, sampled(n))),
    expect: expect && ((values, n) => expect(values, sampled(n))),
  };
  return complete(server, new Load([request], AUDITED_WRITES), 4);
}

function run(server: Server, statements: readonly string[]): Promise<void> {
  return complete(server, new Load([{ cql: (n) => statements[n] }], statements.length), 1);
}

export async function complete(server: Pick<Server, 'setupDoor'>, load: Load, inFlight: number): Promise<void> {
  await server.setupDoor(load, inFlight);
  if (load.failed > 0) throw new Error(`${load.failed} requests failed outside a measurement: ${load.lastFailure}`);
}

/** In user space and the kernel, on all of the process's threads. */
export function cpuSeconds(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
  const [user, system] = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11);
  return (Number(user) + Number(system)) / TICKS_PER_SECOND;
}
