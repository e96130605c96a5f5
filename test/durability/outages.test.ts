import { setTimeout } from 'node:timers/promises';
import { type Client, errors, types } from 'cassandra-driver';
import { expect, onTestFinished, test } from 'vitest';
import { folderStorage, openStore, type Storage } from '../../storage/store/open-store.ts';
import { HttpFailure, startTestDatabase, type TestDatabase } from '../harness/database.ts';
import { connect } from '../writes/fixture.ts';
import { Audit } from './rig/audit.ts';
import { LocalBucket } from './rig/local-bucket.ts';
import { LossyDisk, Mount } from './rig/lossy-disk.ts';
import { SkippingRuntime } from './rig/skipping-runtime.ts';

const OUTAGE_MS = 60_000;
const STEP_MS = 500;
const { unavailableException, writeTimeout } = types.responseErrorCodes;

interface Outage {
  readonly runtime: SkippingRuntime;
  readonly storage: Storage;
  /** What the operator's log must say. */
  readonly reason: RegExp;
  set(isOn: boolean): void;
}

test('a full disk gives clear errors and loses nothing, and service resumes once there is room', async () => {
  const runtime = new SkippingRuntime();
  const mount = new Mount(new LossyDisk(), runtime);
  const set = (isOn: boolean): void => {
    mount.full = isOn;
  };
  await liveThrough({ runtime, storage: folderStorage('/store', runtime, mount), reason: /no space left/, set });
});

test.each(['drops connections', 'never answers', 'answers 503'] as const)(
  'a bucket that %s for a minute gives clear errors and loses nothing, and service resumes',
  async (absence) => {
    const runtime = new SkippingRuntime();
    const bucket = await LocalBucket.start();
    const set = (isOn: boolean): void => {
      bucket.absence = isOn ? absence : undefined;
    };
    await liveThrough({ runtime, storage: await openStore(bucket.url, runtime), reason: /s3:\/\/bucket/, set });
  },
);

/** Clients at both doors write before, all through and after the outage. */
async function liveThrough({ runtime, storage, reason, set }: Outage): Promise<void> {
  const server = await startTestDatabase({ shards: 3, runtime, store: () => storage });
  onTestFinished(() => server.close());
  const audit = new Audit();
  await audit.createSchema(server);
  await server.query('CREATE TABLE audit.native (id int PRIMARY KEY)');
  const driver = await connect(server);
  await insertThroughDriver(driver, 1);

  const load = audit.load(server);
  await audit.progress(50);
  set(true);
  const endMs = runtime.monotonicMs() + OUTAGE_MS;
  const isOver = (): boolean => runtime.monotonicMs() >= endMs;
  const failures: unknown[] = [];
  const keepTrying = async (attempt: () => Promise<unknown>): Promise<void> => {
    for (; !isOver(); await setTimeout(100)) await attempt().catch((failure) => failures.push(failure));
  };
  const trying = Promise.all([
    keepTrying(() => insertThroughDriver(driver, 2)),
    keepTrying(() => server.query('INSERT INTO audit.native (id) VALUES (2)')),
    keepTrying(() => server.query('SELECT * FROM audit.native')),
    keepTrying(() => server.query('CREATE TABLE IF NOT EXISTS audit.later (id int PRIMARY KEY)')),
  ]);
  for (; !isOver(); await setTimeout(10)) runtime.skip(STEP_MS);
  expect(new Set(failures.map((failure) => failure instanceof HttpFailure))).toEqual(new Set([true, false]));
  set(false);
  await trying;

  for (const failure of [...failures, ...(await load)]) expectClear(failure);
  expect(String(server.errors)).toMatch(reason);
  await expectResumed(server, driver, audit);
}

function insertThroughDriver(driver: Client, id: number): Promise<unknown> {
  return driver.execute('INSERT INTO audit.native (id) VALUES (?)', [id]);
}

function expectClear(failure: unknown): void {
  const inner = failure instanceof errors.NoHostAvailableError ? Object.values(failure.innerErrors)[0] : failure;
  const { code, message } = inner as { code: string | number; message: string };
  expect(['unavailable', 'write_timeout', unavailableException, writeTimeout], message).toContain(code);
  // The driver puts words of its own in the place of the server's.
  if (failure instanceof HttpFailure) expect(message).toMatch(/store|shard|s3:\/\/bucket|no space left/i);
}

async function expectResumed(server: TestDatabase, driver: Client, audit: Audit): Promise<void> {
  await insertThroughDriver(driver, 3);
  const ids = (await driver.execute('SELECT id FROM audit.native')).rows.map(({ id }) => id);
  expect(ids).toEqual(expect.arrayContaining([1, 3]));
  await audit.changeCatalog(server);
  await audit.check(server);
}
