import { type CqlError, invalid } from '../../errors.ts';
import type { Cursor } from '../cursor.ts';

export function accessControlRefusal(): CqlError {
  return invalid('Roles, users and grants are not built yet; control access with the tokens of a tenant');
}

export function compactStorageRefusal(): CqlError {
  return invalid('COMPACT STORAGE is not supported; leave the clause out, since an ordinary table is as compact');
}

/** Why the object after CREATE, ALTER or DROP cannot be had. */
export function unsupportedObject(cursor: Cursor, expected: string): CqlError {
  switch (cursor.token) {
    case 'FUNCTION':
      return invalid('User-defined functions are not supported; use a built-in function or compute in the application');
    case 'AGGREGATE':
      return invalid(
        'User-defined aggregates are not supported; use count, sum, avg, min or max, or aggregate in the application',
      );
    case 'TRIGGER':
      return invalid('Triggers are not supported; use a materialized view, or make both writes in a logged batch');
    case 'ROLE':
    case 'USER':
    case 'IDENTITY':
      return accessControlRefusal();
    default:
      return cursor.expected(expected);
  }
}
