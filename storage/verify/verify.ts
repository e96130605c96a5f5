import { JOURNALS, type ReadCatalog } from '../backup/catalog-view.ts';
import { contentsOf, unsuitable } from '../backup/contents.ts';
import type { LogStretch } from '../backup/cut.ts';
import { backupsOf, pieceKey, readPiece, savedEntriesOf } from '../backup/layout.ts';
import { manifestsOf } from '../ledger/manifest.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { SSTableReference } from '../sstable/reference.ts';
import { ReferenceSet } from '../sstable/reference-set.ts';
import { type Damage, StorageError } from '../store/errors.ts';
import type { ObjectStore } from '../store/object-store.ts';
import type { Storage } from '../store/open-store.ts';
import { forEachAhead } from '../store/read-ahead.ts';
import type { Stamp } from '../store/versions.ts';
import { Findings } from './findings.ts';
import { checkEntries, checkJournal } from './journals.ts';
import { checkLog, type LogDamage } from './logs.ts';
import { Reach } from './reach.ts';

export interface Verdict {
  /** In key order. */
  readonly damage: readonly Damage[];
  readonly manifests: number;
  readonly sstableObjects: number;
  readonly logSlots: number;
  /** Oldest first, if it was a place of backups. */
  readonly backups: readonly Stamp[];
}

/** Reads every object that a store, or each backup in a place, needs. It writes nothing and stops nobody. */
export async function verify(storage: Storage, runtime: Runtime, readCatalog: ReadCatalog): Promise<Verdict> {
  const findings = new Findings();
  const contents = await findings.attempt(contentsOf(storage.objects));
  // A label that is damaged still says by its key what it labels.
  const holdsBackups = contents ? contents.kind === 'backups' : findings.all[0].key.startsWith('backup/');
  if (holdsBackups) return verifyBackups(storage.objects, runtime, findings);
  if (contents === undefined || contents.kind === 'store') return verifyStore(storage, runtime, readCatalog, findings);
  throw unsuitable('The place to verify', contents, 'Give --store a working store, or a place of backups.');
}

async function verifyStore(
  storage: Storage,
  runtime: Runtime,
  readCatalog: ReadCatalog,
  findings: Findings,
): Promise<Verdict> {
  const { objects } = storage;
  for (const name of JOURNALS) await checkJournal(objects, runtime, name, findings);
  const reach = await Reach.find(objects, runtime, readCatalog);

  const inLogs: LogDamage[] = [];
  let logSlots = 0;
  for (const [log, from] of reach.logs) {
    const isSealed = reach.catalog.logs.some(({ id, sealed }) => id === log && sealed);
    logSlots += await checkLog(storage, log, from, isSealed, (found) => inLogs.push(found));
  }
  const inSSTables = new Findings();
  await checkSSTables(objects, reach.sstables, inSSTables);

  // What garbage collection took while this ran is no longer reachable, and no loss.
  const now = inLogs.length + inSSTables.all.length === 0 ? reach : await Reach.find(objects, runtime, readCatalog);
  const neededFrom = now.logs;
  for (const { damage, log, below } of inLogs) if (below > (neededFrom.get(log) ?? Infinity)) findings.add(damage);
  for (const damage of inSSTables.all) if (now.sstables.has(damage.key)) findings.add(damage);
  for (const damage of now.findings.all) findings.add(damage);
  const { manifests, sstables } = reach;
  return { damage: findings.all, manifests, sstableObjects: sstables.keys.length, logSlots, backups: [] };
}

async function verifyBackups(objects: ObjectStore, runtime: Runtime, findings: Findings): Promise<Verdict> {
  const records = backupsOf(objects, runtime);
  const count = await records.newestNumber();
  if (count === 0) throw new StorageError('unusable_store', 'No backup to that place has finished.');

  const backups: Stamp[] = [];
  const entryCounts = { catalog: 0, usage: 0 };
  const manifestKeys = new Set<string>();
  const sstables = new ReferenceSet();
  const pieces = new Map<string, LogStretch>();
  for (let number = 1; number <= count; number++) {
    const record = await findings.attempt(records.read(number));
    if (record === undefined) continue;
    backups.push({ number, nonce: record.nonce, timeMs: record.timeMs });
    for (const name of JOURNALS) entryCounts[name] = Math.max(entryCounts[name], record.body.entries[name]);
    for (const piece of record.body.pieces) pieces.set(pieceKey(piece), piece);
    await forEachAhead(record.body.shards, async ({ shardId, manifest }) => {
      const chain = manifestsOf<SSTableReference>(objects, runtime, shardId);
      if (manifestKeys.has(chain.keyOf(manifest))) return;
      manifestKeys.add(chain.keyOf(manifest));
      sstables.add((await findings.attempt(chain.read(manifest)))?.body.sstables ?? []);
    });
  }

  for (const name of JOURNALS) await checkEntries(savedEntriesOf(objects, runtime, name), entryCounts[name], findings);
  let logSlots = 0;
  await forEachAhead([...pieces.values()], async (piece) => {
    if (await findings.attempt(readPiece(objects, piece))) logSlots += piece.to - piece.from;
  });
  await checkSSTables(objects, sstables, findings);
  const sstableObjects = sstables.keys.length;
  return { damage: findings.all, manifests: manifestKeys.size, sstableObjects, logSlots, backups };
}

function checkSSTables(objects: ObjectStore, sstables: ReferenceSet, findings: Findings): Promise<void> {
  return forEachAhead(sstables.keys, async (key) => {
    await findings.attempt(sstables.readChecked(objects, key));
  });
}
