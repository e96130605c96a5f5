import { entriesOf, snapshotsOf } from '../journal/journal.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { corrupt } from '../store/errors.ts';
import type { ObjectStore } from '../store/object-store.ts';
import { readAhead } from '../store/read-ahead.ts';
import { ORIGIN, type Stamp, type Versions } from '../store/versions.ts';
import type { Findings } from './findings.ts';

/** Checks every entry and snapshot of a journal. A snapshot may be absent, since it only saves time. */
export async function checkJournal(
  objects: ObjectStore,
  runtime: Runtime,
  name: string,
  findings: Findings,
): Promise<void> {
  const entries = entriesOf(objects, runtime, name);
  const snapshots = snapshotsOf(objects, runtime, name);
  const covered = (await findings.attempt(snapshots.numbers())) ?? [];
  await checkEntries(entries, Math.max((await findings.attempt(entries.newestNumber())) ?? 0, ...covered), findings);
  for (const number of covered) {
    const snapshot = await findings.attempt(snapshots.find(number));
    const entry = await findings.attempt(entries.read(number));
    if (snapshot && entry && snapshot.nonce !== entry.nonce) {
      findings.add(corrupt(snapshots.keyOf(number), 'it is not the state that its entry left'));
    }
  }
}

export async function checkEntries(entries: Versions<unknown>, count: number, findings: Findings): Promise<void> {
  let previous: Stamp | undefined = ORIGIN;
  for await (const entry of readAhead(1, count + 1, (number) => findings.attempt(entries.read(number)))) {
    const follows: boolean = !entry || !previous || entry.previousNonce === previous.nonce;
    if (entry && !follows) findings.add(corrupt(entries.keyOf(entry.number), 'it does not follow the entry before it'));
    previous = follows ? entry : undefined;
  }
}
