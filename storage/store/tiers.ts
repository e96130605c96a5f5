export type Tier = 'standard' | 'cold';

/** An object's key says which tier holds it: a storage class in a bucket, a second folder on a disk. */
const COLD_PREFIX = 'cold/';

export function tierOf(key: string): Tier {
  return key.startsWith(COLD_PREFIX) ? 'cold' : 'standard';
}

/** `key` is of the standard tier. */
export function keyIn(tier: Tier, key: string): string {
  return tier === 'cold' ? COLD_PREFIX + key : key;
}

export function isSSTableKey(key: string): boolean {
  return key.startsWith(keyIn(tierOf(key), 'sst/'));
}
