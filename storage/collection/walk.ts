import { type Manifest, manifestsOf, type SSTableName } from '../ledger/manifest.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { corrupt } from '../store/errors.ts';
import type { ObjectStore } from '../store/object-store.ts';
import type { Version, Versions } from '../store/versions.ts';

/**
 * The manifests that a shard must keep: from the newest back to the last one at or before the horizon. Each needs its
 * SSTables, and its owner's log from the replay slot on. A gap or a broken link is an error, never the end.
 * With `from` it starts at that number, to go on below such an error.
 */
export async function* retainedManifests<SSTable extends SSTableName>(
  objects: ObjectStore,
  runtime: Runtime,
  shardId: string,
  horizonMs: number,
  from?: number,
): AsyncGenerator<Version<Manifest<SSTable>>> {
  const manifests = manifestsOf<SSTable>(objects, runtime, shardId);
  let version = await (from === undefined ? confirmedNewest(manifests) : manifests.read(from));
  while (version !== undefined) {
    yield version;
    if (version.timeMs <= horizonMs || version.number === 1) return;
    const previous: Version<Manifest<SSTable>> = await manifests.read(version.number - 1);
    if (previous.nonce !== version.previousNonce) {
      throw corrupt(manifests.keyOf(previous.number), `it is not the manifest that number ${version.number} follows`);
    }
    version = previous;
  }
}

/** A number that was collected can be filled again by a writer that stalled, but only below the newest. */
export async function confirmedNewest<Body>(versions: Versions<Body>): Promise<Version<Body> | undefined> {
  for (;;) {
    const version = await versions.newest();
    if (version === undefined || version.number === (await versions.newestNumber())) return version;
  }
}
