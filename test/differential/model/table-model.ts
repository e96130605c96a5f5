/**
 * The plainest model of `t (k, c, d DESC, s STATIC, v, w, m map)`, all of ints. It keeps the winning version of every
 * cell and every deletion for ever, and sorts when it is read.
 */

export interface Cell {
  /** Null is a tombstone. */
  readonly value: number | null;
  readonly timestamp: number;
  /** Infinity for a cell that never expires. */
  readonly expirySeconds: number;
}

/** The static cell has no `c` or `d`. `column` is `s`, `v`, `w`, `row` for the row's own liveness, or a key of `m`. */
export interface Address {
  readonly k: number;
  readonly c?: number;
  readonly d?: number;
  readonly column: string | number;
}

export interface Row {
  readonly k: number;
  readonly c: number | null;
  readonly d: number | null;
  readonly s: number | null;
  readonly v: number | null;
  readonly w: number | null;
  readonly m: readonly (readonly [key: number, value: number | null])[];
}

function precedence({ value, timestamp, expirySeconds }: Cell): number[] {
  const expires = Number.isFinite(expirySeconds);
  return [timestamp, Number(value === null), Number(expires), expires ? expirySeconds : 0, (value ?? 0) >>> 0];
}

function compareNumbers(a: readonly number[], b: readonly number[]): number {
  return a.map((number, index) => number - b[index]).find((order) => order !== 0) ?? 0;
}

export class TableModel {
  private readonly cells = new Map<string, Address & Cell>();
  private readonly deletions: { covers(address: Address): boolean; timestamp: number }[] = [];

  write(address: Address, cell: Cell): void {
    const key = [address.k, address.c, address.d, address.column].join();
    const old = this.cells.get(key);
    if (!old || compareNumbers(precedence(cell), precedence(old)) > 0) this.cells.set(key, { ...address, ...cell });
  }

  delete(covers: (address: Address) => boolean, timestamp: number): void {
    this.deletions.push({ covers, timestamp });
  }

  /** In clustering order. A partition with only a static value has one row. */
  partition(k: number, nowSeconds: number): Row[] {
    const live = [...this.cells.values()]
      .filter((cell) => cell.k === k && cell.value !== null && cell.expirySeconds > nowSeconds)
      .filter((cell) => !this.deletions.some(({ covers, timestamp }) => timestamp >= cell.timestamp && covers(cell)))
      .sort((a, b) => (a.c ?? 0) - (b.c ?? 0) || (b.d ?? 0) - (a.d ?? 0));
    const s = live.find((cell) => cell.column === 's')?.value ?? null;
    const rows: Row[] = [];
    for (const { c, d } of live) {
      if (c === undefined || d === undefined || (rows.at(-1)?.c === c && rows.at(-1)?.d === d)) continue;
      const own = live.filter((cell) => cell.c === c && cell.d === d);
      const [v, w] = ['v', 'w'].map((column) => own.find((cell) => cell.column === column)?.value ?? null);
      const m = own.flatMap(({ column, value }) => (typeof column === 'number' ? [[column, value] as const] : []));
      rows.push({ k, c, d, s, v, w, m: m.sort((a, b) => a[0] - b[0]) });
    }
    return rows.length === 0 && s !== null ? [{ k, c: null, d: null, s, v: null, w: null, m: [] }] : rows;
  }
}
