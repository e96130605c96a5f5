import { confirmedNewest } from '../collection/walk.ts';
import { corrupt } from '../store/errors.ts';
import type { Version, Versions } from '../store/versions.ts';

/**
 * The last version that is not later than `atMs`, or else the first. Nothing if there is none at all. The time must be
 * one that collection still keeps; the cost is logarithmic in the number of versions.
 */
export async function versionAt<Body>(versions: Versions<Body>, atMs: number): Promise<Version<Body> | undefined> {
  const newest = await confirmedNewest(versions);
  if (newest === undefined || newest.timeMs <= atMs) return newest;

  let later = newest;
  for (let lowest = 1; lowest < later.number; ) {
    const number = Math.floor((lowest + later.number) / 2);
    const [probe, next] = await Promise.all([versions.find(number), versions.find(number + 1)]);
    // A stalled writer may have filled a collected number again, at any time. No version follows such a one.
    if (probe !== undefined && probe.timeMs > atMs && probe.nonce === next?.previousNonce) later = probe;
    else lowest = number + 1;
  }
  if (later.number === 1) return later;

  const found = await versions.read(later.number - 1);
  if (found.nonce === later.previousNonce) return found;
  throw corrupt(versions.keyOf(found.number), `it is not the version that number ${later.number} follows`);
}
