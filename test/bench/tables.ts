import { compareInt64, type Int64 } from '../../cql/bytes/int64.ts';
import { murmur3Token } from '../../cql/keys/token.ts';
import { encodeBigint } from '../../cql/types/scalars.ts';
import type { Request } from './client/load.ts';
import { scramble, type Values } from './client/values.ts';

export const SERIES_ROWS = 500;
export const TEAM_SIZE = 10;
export const USER_COLUMNS = 'id, team, joined, name, email, bio';
const FIRST_MS = Date.UTC(2026, 0);

export interface Table {
  readonly name: string;
  readonly schema: readonly string[];
  /** Loads the table before any workload runs. Without it the table starts empty, for one workload alone. */
  readonly fill?: Request;
  /** How many times to send it, if not once for each of `--rows`. */
  readonly fillRequests?: number;
}

/** A row of about 220 bytes, in the order of USER_COLUMNS. */
export function user(values: Values, id: number): void {
  values
    .bigint(id)
    .int(Math.floor(id / TEAM_SIZE))
    .timestamp(FIRST_MS + id);
  values.text(id, 20).text(id, 30).text(id, 150);
}

export function timeOf(position: number): number {
  return FIRST_MS + position * 1000;
}

export function levelOf(sensor: number, position: number): number {
  return scramble(sensor * SERIES_ROWS + position) % 100;
}

/** A row of a time series, without its partition key. */
export function reading(values: Values, sensor: number, position: number): void {
  values.timestamp(timeOf(position)).int(levelOf(sensor, position));
  values.text(sensor + position, 32);
}

export function insertUser(table: string, idOf: (n: number) => number = (n) => n, suffix = ''): Request {
  return {
    cql: `INSERT INTO bench.${table} (${USER_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)${suffix}`,
    bind: (values, n) => user(values, idOf(n)),
  };
}

/** Ten rows of one partition a request, filling one series after another. */
export function insertReadings(table: string): Request {
  return {
    cql: `INSERT INTO bench.${table} (sensor, at, level, note) VALUES (?, ?, ?, ?)`,
    batch: 10,
    bind(values, n) {
      const sensor = Math.floor(n / SERIES_ROWS);
      reading(values.int(sensor), sensor, n % SERIES_ROWS);
    },
  };
}

export function table(name: string, columns: string): Table {
  return { name, schema: [`CREATE TABLE bench.${name} (${columns})`] };
}

export function userTable(name: string): Table {
  return table(name, 'id bigint PRIMARY KEY, team int, joined timestamp, name text, email text, bio text');
}

export function seriesTable(name: string): Table {
  return table(name, 'sensor int, at timestamp, level int, note text, PRIMARY KEY (sensor, at)');
}

export const USERS: Table = { ...userTable('users'), fill: insertUser('users') };
export const READINGS: Table = { ...seriesTable('readings'), fill: insertReadings('readings') };
export const MEMBERS: Table = {
  name: 'members',
  schema: [...userTable('members').schema, "CREATE INDEX ON bench.members (team) USING 'sai'"],
  fill: insertUser('members'),
};

/** The users' ids in the order of a scan: over the whole ring, and team by team. */
export function scanOrder(rows: number): { ring: Int32Array; teams: Int32Array } {
  const tokens: Int64[] = Array.from({ length: rows }, (_, id) => murmur3Token(encodeBigint(id), 0, 8));
  const byToken = (a: number, b: number): number => compareInt64(tokens[a], tokens[b]);
  const teams = Int32Array.from(tokens.keys());
  for (let first = 0; first < rows; first += TEAM_SIZE) teams.subarray(first, first + TEAM_SIZE).sort(byToken);
  return { ring: teams.toSorted(byToken), teams };
}
