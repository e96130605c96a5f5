import { CqlError, type ErrorCode } from '../../cql/errors.ts';
import type { Eventually } from '../../cql/eventually.ts';
import { StorageError, type StorageFailure } from '../../storage/store/errors.ts';

const CODES: Readonly<Record<StorageFailure, readonly [code: ErrorCode, advice: string]>> = {
  not_admitted: ['unavailable', 'Nothing was done, so it is safe to try again.'],
  unavailable: ['unavailable', 'Nothing was done, so it is safe to try again.'],
  outcome_unknown: ['write_timeout', 'Read it back, or repeat it if it is idempotent.'],
  corrupt: ['read_failure', 'The operator must restore it.'],
  newer_format: ['read_failure', ''],
  unusable_store: ['unavailable', 'The operator must check the store.'],
};

export function told(work: Eventually<void>): Eventually<void> {
  return work instanceof Promise ? work.catch(fail) : undefined;
}

/** Rethrows a failure of storage as the client is told of it. */
export function fail(error: unknown): never {
  if (!(error instanceof StorageError)) throw error;
  const [code, advice] = CODES[error.kind];
  throw new CqlError(code, `${error.message.replace(/\.$/, '')}. ${advice}`.trim(), { cause: error });
}
