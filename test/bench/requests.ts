import type { Request } from './client/load.ts';
import type { Values } from './client/values.ts';
import { insertUser, reading, type Table, timeOf, USER_COLUMNS, user, userTable } from './tables.ts';

export interface Workload {
  /** For `--workloads`. */
  readonly name: string;
  readonly title: string;
  readonly table: Table;
  readonly requests: readonly Request[];
  /** Without it the server is saturated. */
  readonly inFlight?: number;
  /** Reads back what write number `n` left, once `total` have been acknowledged. */
  audit?(total: number): Request;
}

export function newUsers(name: string): Pick<Workload, 'table' | 'requests' | 'audit'> {
  return { table: userTable(name), requests: [insertUser(name)], audit: () => selectUser(name, (n) => n) };
}

export function selectUser(name: string, idOf: (n: number) => number): Request {
  return {
    cql: `SELECT ${USER_COLUMNS} FROM bench.${name} WHERE id = ?`,
    bind: (values, n) => values.bigint(idOf(n)),
    expect: oneRow((values, n) => user(values, idOf(n))),
  };
}

export function selectReading(name: string, placeOf: (n: number) => [sensor: number, position: number]): Request {
  return {
    cql: `SELECT at, level, note FROM bench.${name} WHERE sensor = ? AND at = ?`,
    bind: (values, n) => values.int(placeOf(n)[0]).timestamp(timeOf(placeOf(n)[1])),
    expect: oneRow((values, n) => reading(values, ...placeOf(n))),
  };
}

export function oneRow(row: (values: Values, n: number) => void): Request['expect'] {
  return (values, n) => {
    row(values, n);
    return 1;
  };
}

export function repeat(count: number, row: (index: number) => void): number {
  for (let index = 0; index < count; index++) row(index);
  return count;
}
