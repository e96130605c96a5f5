/** What went wrong, named by the caller's next move. */
export type StorageFailure =
  /** The shard or its log is no longer served here, and nothing was done. A retry is safe, after a new claim. */
  | 'not_admitted'
  /** The write may have been committed, or may still be. Never retry it on the client's behalf. */
  | 'outcome_unknown'
  /** The store did not answer a read. A retry is safe. */
  | 'unavailable'
  /** An object is damaged or missing. */
  | 'corrupt'
  /** An object was written by a later release. */
  | 'newer_format'
  /** The store is misnamed, refuses us, or lacks something that the protocol needs. An operator must act. */
  | 'unusable_store';

export class StorageError extends Error {
  constructor(
    readonly kind: StorageFailure,
    message: string,
    cause?: unknown,
  ) {
    super(cause instanceof Error ? `${message}: ${cause.message}` : message, { cause });
    this.name = 'StorageError';
  }
}

export class Damage extends StorageError {
  constructor(
    readonly key: string,
    readonly problem: string,
  ) {
    super('corrupt', `Stored object ${key} is damaged: ${problem}`);
  }
}

export function corrupt(key: string, problem: string): Damage {
  return new Damage(key, problem);
}

export function missing(key: string): Damage {
  return corrupt(key, 'it is missing from the store');
}

export function newerFormat(key: string, found: number, supported: number): StorageError {
  return new StorageError(
    'newer_format',
    `Stored object ${key} has format version ${found}, and this release reads up to ${supported}. Upgrade EbbDB.`,
  );
}
