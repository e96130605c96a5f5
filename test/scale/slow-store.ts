import { scramble } from '../bench/client/values.ts';
import { selectUser } from '../bench/requests.ts';
import { insertUser, USERS } from '../bench/tables.ts';
import type { Latency } from './bucket-proxy.ts';
import { figure, mib, requestsPerMillion, show, speed } from './figures.ts';
import { USER_BYTES } from './large.ts';
import type { Cost, Subject } from './subject.ts';

export const S3_LATENCY: Latency = { putMs: 100, getMs: 60 };
const HOT_ROWS = 1000;
const SAMPLED_READS = 500;

/** Writes, cached reads, cold reads and a cold scan, on a bucket as slow as S3. */
export async function slowStore(subject: Subject, sizeBytes: number, inFlight: number): Promise<void> {
  const rows = Math.ceil(sizeBytes / USER_BYTES);
  const gets = (cost: Cost): number => cost.traffic?.sstableGets ?? 0;
  await subject.define(USERS.schema);
  await subject.send(insertUser('users'), 1);

  const load = await subject.cost(() => subject.send(insertUser('users'), rows, inFlight));
  const logPuts = `${figure((load.traffic?.logPuts ?? 0) / load.seconds)} log PUTs/s`;
  show('Writes', load, `${figure(rows / load.seconds)}/s`, logPuts, requestsPerMillion([load], rows));
  await subject.keyspace('POST', '/flush');
  await subject.keyspace('POST', '/compact');

  await subject.restart();
  const hotRead = selectUser('users', (n) => n % HOT_ROWS);
  await subject.send(hotRead, HOT_ROWS);
  const cached = await subject.cost(() => subject.sendFor(hotRead, 5, 1));
  show('Cached reads, one at a time', cached, speed(cached.result), `${gets(cached)} GETs of SSTables`);
  const coldRead = selectUser('users', (n) => scramble(n) % rows);
  const cold = await subject.cost(() => subject.send(coldRead, SAMPLED_READS, 32));
  show('Reads of other rows', cold, `${figure(gets(cold) / SAMPLED_READS)} GETs each`);
  const absentRead = { ...selectUser('users', (n) => rows + n), expect: () => 0 };
  const absent = await subject.cost(() => subject.send(absentRead, SAMPLED_READS, 32));
  show('Reads of absent rows', absent, `${figure(gets(absent) / SAMPLED_READS)} GETs each`);

  await subject.restart();
  await subject.send(hotRead, 1);
  for (const step of ['Cold scan', 'The same, from the disk cache']) {
    const scan = await subject.cost(() => subject.page('SELECT * FROM bench.users', rows));
    const overlap = (gets(scan) * S3_LATENCY.getMs) / 1000 / scan.seconds;
    show(step, scan, `${mib(scan.result.bytes / scan.seconds)}/s`, `${gets(scan)} GETs, ${figure(overlap)} at a time`);
  }
}
