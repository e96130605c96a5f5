import { corrupt, missing } from './errors.ts';

/** `mine` when the key holds exactly the bytes that were offered, so an object that rivals race for carries a nonce. */
export type Creation = 'mine' | 'theirs';

export interface ListedObject {
  readonly key: string;
  readonly sizeBytes: number;
}

/**
 * Immutable objects under keys such as `shard/7/m/42`. Whatever a call has created or returned survives a crash.
 * Failures are StorageErrors. Bytes handed out never change; those handed in may, once their `create` has resolved.
 */
export interface ObjectStore {
  /** Creates the object unless the key is taken. After `outcome_unknown` the object may still appear, at any time. */
  create(key: string, bytes: Uint8Array): Promise<Creation>;
  /** Nothing if there is no such object. */
  get(key: string): Promise<Uint8Array | undefined>;
  /** Part of an object that must hold it: anything less is `corrupt`. A local store answers, or throws, at once. */
  getRange(key: string, offset: number, length: number): Uint8Array | Promise<Uint8Array>;
  /** The first `limit` objects under a prefix that ends in `/`, in key order. */
  list(prefix: string, limit?: number): Promise<ListedObject[]>;
  /** Succeeds if there is no such object. A crash may undo it. */
  delete(key: string): Promise<void>;
  /** Says that bytes of this object failed their checksum, so that a store with a cache fetches them again. */
  distrust?(key: string): void;
  close(): void;
}

export function creationOf(offered: Uint8Array, stored: Uint8Array): Creation {
  return Buffer.compare(offered, stored) === 0 ? 'mine' : 'theirs';
}

/** What `getRange` gives, from what the store had of the range. */
export function wholeRange(key: string, found: Uint8Array | undefined, length: number): Uint8Array {
  if (found === undefined) throw missing(key);
  if (found.length !== length) throw corrupt(key, 'it ends too early');
  return found;
}

const NUMBER_DIGITS = String(Number.MAX_SAFE_INTEGER).length;

/** Names a numbered object so that a listing gives the highest number first. */
export function numberedKey(prefix: string, number: number): string {
  return prefix + String(Number.MAX_SAFE_INTEGER - number).padStart(NUMBER_DIGITS, '0');
}

export function numberOfKey(key: string): number {
  const digits = key.slice(key.lastIndexOf('/') + 1);
  if (digits.length !== NUMBER_DIGITS || !/^\d+$/.test(digits)) throw corrupt(key, 'it does not belong in this folder');
  return Number.MAX_SAFE_INTEGER - Number(digits);
}
