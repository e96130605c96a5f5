import { keyIn } from '../store/tiers.ts';
import type { ShardRoot } from './roots.ts';
import type { MarkedManifest } from './shard-marks.ts';

const NAME = /\/(\d+)-([^/]+)-(\d+)$/;

/** Where the objects that a shard has written are, in each tier. */
export function sstablePrefixes({ tenant, shardId }: Pick<ShardRoot, 'tenant' | 'shardId'>): string[] {
  return (['standard', 'cold'] as const).map((tier) => keyIn(tier, `sst/${tenant}/${shardId}/`));
}

/** The shard that wrote an object. A branch refers to those of other shards. */
export function writerOf(key: string): string {
  return key.split('/').at(-2) ?? '';
}

/** Whether no manifest after `newest` can be the first to refer to an object, however long its upload has stalled. */
export function isSettled(key: string, { epoch, owner }: MarkedManifest): boolean {
  const name = NAME.exec(key);
  if (name === null) return false;
  const [, itsEpoch, log, counter] = name;
  if (Number(itsEpoch) !== epoch) return Number(itsEpoch) < epoch;
  return owner === null || log !== owner.log || Number(counter) < owner.settledBelow;
}
