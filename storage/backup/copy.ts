import type { SSTableReference } from '../sstable/reference.ts';
import { ReferenceSet } from '../sstable/reference-set.ts';
import { corrupt, type StorageError } from '../store/errors.ts';
import type { ObjectStore } from '../store/object-store.ts';
import { forEachAhead, READS_IN_FLIGHT, readAhead } from '../store/read-ahead.ts';
import type { Version, Versions } from '../store/versions.ts';

// Each of these checks what it reads and skips what the target has, so that damage never spreads and a copy resumes.

export async function copySSTables(
  source: ObjectStore,
  target: ObjectStore,
  manifests: Iterable<Version<{ readonly sstables: readonly SSTableReference[] }>>,
): Promise<void> {
  const references = new ReferenceSet();
  for (const { body } of manifests) references.add(body.sstables);
  const absent = new Set(references.keys);
  const folders = new Set(references.keys.map((key) => key.slice(0, key.lastIndexOf('/') + 1)));
  await forEachAhead([...folders], async (folder) => {
    for (const { key } of await target.list(folder)) absent.delete(key);
  });
  await forEachAhead([...absent], async (key) => copyObject(target, key, await references.readChecked(source, key)));
}

/** The first `count` entries of a journal. */
export async function copyEntries(source: Versions<unknown>, target: Versions<unknown>, count: number): Promise<void> {
  const newest = await target.newestNumber();
  // A copy that was cut short may have left holes, but only among the entries that it had in flight.
  const from = Math.max(1, newest - READS_IN_FLIGHT + 1);
  const copy = async (number: number): Promise<void> => {
    const entry = await source.read(number);
    if (number <= newest) await copyVersion(target, entry);
    else if (!(await target.create(entry))) throw taken(target.keyOf(number));
  };
  for await (const _ of readAhead(from, count + 1, copy));
}

export async function copyVersion<Body>(target: Versions<Body>, version: Version<Body>): Promise<void> {
  const stored = await target.find(version.number);
  const isThere = stored === undefined ? await target.create(version) : stored.nonce === version.nonce;
  if (!isThere) throw taken(target.keyOf(version.number));
}

export async function copyObject(target: ObjectStore, key: string, bytes: Uint8Array): Promise<void> {
  if ((await target.create(key, bytes)) !== 'mine') throw taken(key);
}

function taken(key: string): StorageError {
  return corrupt(key, 'the copy that is there already differs from the original');
}
