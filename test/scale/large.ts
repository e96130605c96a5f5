import { scramble } from '../bench/client/values.ts';
import { selectUser } from '../bench/requests.ts';
import { insertUser, USERS } from '../bench/tables.ts';
import { figure, mib, requestsPerMillion, show, speed } from './figures.ts';
import type { Cost, Subject } from './subject.ts';

export const USER_BYTES = 220;
const STEPS = 10;
const READ_SECONDS = 10;

/** A table far larger than memory: loaded, read at random, scanned, branched and compacted. */
export async function large(subject: Subject, sizeBytes: number, inFlight: number): Promise<void> {
  const stepRows = Math.ceil(sizeBytes / USER_BYTES / STEPS);
  const rows = stepRows * STEPS;
  await subject.define(USERS.schema);
  // History would multiply the disk that the run needs.
  await subject.keyspace('PATCH', '', { retentionSeconds: 0 });

  const steps: Cost[] = [];
  for (let first = 0; first < rows; first += stepRows) {
    const cost = await subject.cost(() =>
      subject.send(
        insertUser('users', (n) => first + n),
        stepRows,
        inFlight,
      ),
    );
    show(`Load to ${mib((first + stepRows) * USER_BYTES)}`, cost, `${figure(stepRows / cost.seconds)} rows/s`);
    steps.push(cost);
  }
  const flush = await subject.cost(() => subject.keyspace('POST', '/flush'));
  const writtenBytes = [...steps, flush].reduce((sum, cost) => sum + cost.writtenBytes, 0);
  show(
    'Flush',
    flush,
    `the last tenth loaded at ${figure(steps[0].seconds / steps[STEPS - 1].seconds)} of the first's speed`,
    `${figure(writtenBytes / (rows * USER_BYTES))} bytes written and ${figure((await subject.liveBytes()) / (rows * USER_BYTES))} stored for each byte of values`,
    requestsPerMillion([...steps, flush], rows),
  );

  const readAtRandom = async (step: string): Promise<void> => {
    const cost = await subject.cost(() =>
      subject.sendFor(
        selectUser('users', (n) => scramble(n) % rows),
        READ_SECONDS,
      ),
    );
    show(step, cost, speed(cost.result), requestsPerMillion([cost], cost.result.sent));
  };
  await readAtRandom('Random reads');
  const scan = await subject.cost(() => subject.page('SELECT * FROM bench.users', rows));
  show('Scan', scan, `${mib(scan.result.bytes / scan.seconds)}/s`, requestsPerMillion([scan], rows));
  const compaction = await subject.cost(() => subject.keyspace('POST', '/compact'));
  show('Compact', compaction, `${mib(await subject.liveBytes())} stored`);
  await readAtRandom('Random reads, compacted');
  const branch = await subject.cost(() => subject.keyspace('POST', '/branches', { name: 'twig' }));
  show('Branch', branch, `${mib(branch.writtenBytes)} written`);
  await subject.page(`SELECT * FROM twig.users WHERE id IN (0, ${rows - 1})`, 2);
}
