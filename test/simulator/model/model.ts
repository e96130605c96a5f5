import { type Cells, History, type Step } from './history.ts';

export const PARTITIONS = { rows: 5, counters: 3, batched: 4 } as const;
export const ROWS_IN_PARTITION = 4;
export type TableName = keyof typeof PARTITIONS;
export const TABLE_NAMES = Object.keys(PARTITIONS) as TableName[];

/** A number that one request appends to the lists of some partitions of `batched`, all or none, and once. */
interface Mark {
  readonly partitions: readonly number[];
  readonly isSure: boolean;
}

export type Contents = Record<TableName, readonly Cells[]>;

/** What a branch held when it was first read, and between which moments its source must have held that. */
export interface Origin {
  readonly source: Model;
  readonly start: number;
  readonly end: number;
  readonly contents: Contents;
  readonly marks: MarkRows;
}

/** Each partition's key, and then its list. */
type MarkRows = readonly (readonly number[])[];

/** What the clients of one keyspace were told. */
export class Model {
  private readonly histories: Record<TableName, History[]>;
  private readonly marks = new Map<number, Mark>();

  constructor(
    readonly keyspaceId: string,
    private readonly origin?: Origin,
  ) {
    const historiesOf = (table: TableName): History[] =>
      (origin?.contents[table] ?? emptyTable(table)).map(
        (cells, k) => new History(`${keyspaceId}.${table} k=${k}`, cells),
      );
    this.histories = { rows: historiesOf('rows'), counters: historiesOf('counters'), batched: historiesOf('batched') };
  }

  add(table: TableName, k: number, step: Step): void {
    this.histories[table][k].steps.push(step);
  }

  addMark(value: number, mark: Mark): void {
    this.marks.set(value, mark);
  }

  /** Call once every request has ended, and for a source before its branches. */
  check(): void {
    if (this.origin !== undefined) this.checkOrigin(this.origin);
    for (const table of TABLE_NAMES) for (const history of this.histories[table]) history.check();
  }

  /** The rows were read when nothing was under way. */
  checkMarks(rows: MarkRows): void {
    const found = holdersOfMarks(rows);
    for (const [value, { isSure }] of this.marks) if (isSure && !found.has(value)) found.set(value, []);
    for (const [value, holders] of found) {
      const partitions = this.marks.get(value)?.partitions ?? [];
      if (holders.toSorted().join() !== partitions.toSorted().join()) {
        throw new Error(`${this.keyspaceId}.batched has mark ${value} in [${holders}], and not in [${partitions}]`);
      }
    }
  }

  private checkOrigin({ source, start, end, contents, marks }: Origin): void {
    for (const table of TABLE_NAMES) {
      contents[table].forEach((seen, k) => {
        const describe = (): string => `the branch ${this.keyspaceId}, which has [${seen}]`;
        source.histories[table][k].checkCut({
          describe,
          apply: seeing(seen),
          isRead: true,
          start,
          end,
          isOptional: false,
        });
      });
    }
    for (const value of holdersOfMarks(marks).keys()) {
      this.marks.set(value, { partitions: source.marks.get(value)?.partitions ?? [], isSure: true });
    }
  }
}

function holdersOfMarks(rows: MarkRows): Map<number, number[]> {
  const holders = new Map<number, number[]>();
  for (const [k, ...values] of rows) for (const value of values) holders.set(value, [...(holders.get(value) ?? []), k]);
  return holders;
}

export function emptyTable(table: TableName): number[][] {
  return Array.from({ length: PARTITIONS[table] }, () => emptyPartition(table));
}

export function emptyPartition(table: TableName): number[] {
  return Array(table === 'rows' ? ROWS_IN_PARTITION : 1).fill(0);
}

export function seeing(seen: Cells): Step['apply'] {
  return (cells) => (cells.every((value, at) => value === seen[at]) ? cells : undefined);
}
