import { isMultiCell } from '../../../cql/types/type.ts';
import { compareRanks, tupleSample } from './samples.ts';
import { integerSample, type Sample } from './scalars.ts';
import type { Draft } from './statement.ts';
import { type Column, type Index, names, type Table } from './table.ts';
import type { Row, World } from './world.ts';

/** Writes the relations of one WHERE clause, most of which hold for `row`. */
export class Where {
  readonly relations: string[] = [];
  readonly restricted = new Set<string>();

  constructor(
    private readonly world: World,
    private readonly draft: Draft,
    private readonly table: Table,
    private readonly row: Row,
  ) {}

  toString(): string {
    const { relations } = this;
    const { random } = this.world;
    const ordered = random.chance(0.1) ? random.sample(relations, relations.length, relations.length) : relations;
    return relations.length > 0 ? `WHERE ${ordered.join(' AND ')}` : '';
  }

  /** Restricts each column with = or, at `inRate`, with IN. */
  exactly(columns: readonly Column[], inRate: number): void {
    for (const column of columns) {
      if (this.world.random.chance(0.003)) continue;
      if (this.world.random.chance(inRate)) this.among(column);
      else this.add([column], `${column.name} = ${this.draft.term(this.own(column))}`);
    }
  }

  tokenRange(): void {
    const { random } = this.world;
    const { partitionKey } = this.table;
    const token = `token(${names(partitionKey)})`;
    const ofKey = (row: Row): string =>
      `token(${partitionKey.map((column) => this.draft.term(this.world.valueIn(row, column))).join(', ')})`;
    const bound = (sign: bigint): string => {
      if (random.chance(0.5)) return ofKey(this.world.knownRow());
      const edges = [0n, 1n << 62n, (1n << 63n) - (sign > 0n ? 1n : 0n), BigInt(random.between(0, 2 ** 30)) << 33n];
      return this.draft.term(integerSample(random.pick(edges) * (random.chance(0.9) ? sign : -1n), 8));
    };
    if (random.chance(0.15)) this.add([], `${token} = ${ofKey(this.row)}`);
    else this.bounds([], token, () => [bound(-1n), bound(1n)]);
  }

  /** Some leading clustering columns exactly, then perhaps a range or a list of tuples. */
  clusteringRange(inRate: number): void {
    const { random } = this.world;
    const { clustering } = this.table;
    const fixed = random.between(0, random.between(0, clustering.length));
    this.exactly(clustering.slice(0, fixed), inRate);
    const rest = clustering.slice(fixed + (this.world.errs() ? 1 : 0));
    if (rest.length === 0) return;
    const leading = (): Column[] => rest.slice(0, random.between(1, rest.length));
    random.weighted<unknown>([
      [fixed > 0 && 3, () => undefined],
      [4, () => this.slice(rest[0])],
      [3, () => this.tupleSlice(leading)],
      [1.5, () => this.tuples(leading())],
    ]);
  }

  /** A relation that only filtering or an index can serve. */
  filter(column: Column): void {
    const { random } = this.world;
    const { type } = column;
    if ((type.kind === 'list' || type.kind === 'set' || type.kind === 'map') && !this.world.errs()) {
      const targets: Index['target'][] = type.kind === 'map' ? ['keys', 'values'] : ['values'];
      // Avoided: frozen-elements-under-sai, type-of-a-descending-column.
      if (type.frozen) targets.splice(0, this.hasAttachedIndex() || column.descending ? 2 : 0, 'full');
      else if (type.kind === 'map') targets.push('entries');
      this.lookup(column, random.pick(targets));
    } else if (random.chance(0.45)) this.slice(column);
    else this.exactly([column], 0.2);
  }

  indexed({ column, target, attached }: Index): void {
    const ranges = target === 'value' && !isMultiCell(column.type) && this.world.random.chance(attached ? 0.4 : 0.05);
    if (ranges) this.slice(column);
    else this.lookup(column, target);
  }

  private lookup(column: Column, target: Index['target']): void {
    const { name, type } = column;
    const term = (part: Column['type']): string => this.draft.term(this.world.valueOf(part));
    // Avoided: dead-elements-of-a-static-collection.
    if (
      column.static &&
      isMultiCell(type) &&
      target !== 'entries' &&
      !this.table.indexes.some((index) => index.column === column && index.target === target)
    )
      return;
    if (target === 'value' || target === 'full') this.exactly([column], 0.03);
    else if (type.kind === 'list' || type.kind === 'set') this.add([column], `${name} CONTAINS ${term(type.element)}`);
    else if (type.kind !== 'map') throw new Error(`${name} is not a collection`);
    else if (target === 'keys') this.add([column], `${name} CONTAINS KEY ${term(type.key)}`);
    else if (target === 'values') this.add([column], `${name} CONTAINS ${term(type.value)}`);
    else this.add([column], `${name}[${term(type.key)}] = ${term(type.value)}`);
  }

  private among(column: Column): void {
    const others = this.world.random.several(0, 3, () => this.present(this.world.knownRow(), column));
    const samples = this.world.errs() ? [] : [...others, this.present(this.row, column)];
    this.add([column], `${column.name} IN ${this.draft.choices(samples)}`);
  }

  private slice(column: Column): void {
    // Avoided: order-of-addresses-under-sai.
    if (column.type.kind === 'inet' && this.hasAttachedIndex()) {
      this.exactly([column], 0);
      return;
    }
    this.bounds([column], column.name, () => {
      const samples = [
        this.present(this.row, column),
        this.world.samples.of(column.type),
        this.world.samples.fresh(column.type),
      ];
      if (this.world.random.chance(0.92)) samples.sort((a, b) => compareRanks(a.rank, b.rank));
      return [this.draft.term(samples[0]), this.draft.term(samples[2])];
    });
  }

  private tupleSlice(leading: () => Column[]): void {
    const { random } = this.world;
    // Avoided: uneven-tuples-after-in.
    const even = this.relations.some((relation) => relation.includes(' IN ')) && leading();
    const ends = [this.row, this.world.knownRow()].map((row) => {
      const columns = even || leading();
      return { columns, samples: columns.map((column) => this.present(row, column)) };
    });
    ends.sort((a, b) => compareRanks(tupleSample(a.samples).rank, tupleSample(b.samples).rank));
    for (const end of random.pick([[0], [1], [0, 1]])) {
      const { columns, samples } = ends[end];
      const operator = random.pick(end === 0 ? ['>', '>=', '>='] : ['<', '<=', '<=']);
      this.add(columns, `(${names(columns)}) ${operator} ${this.draft.tuple(samples)}`);
    }
  }

  private tuples(columns: readonly Column[]): void {
    const { random } = this.world;
    const of = (row: Row): Sample[] => columns.map((column) => this.present(row, column));
    const others = random.several(0, 3, () => of(this.world.knownRow()));
    const relation = random.chance(0.3)
      ? `= ${this.draft.tuple(of(this.row))}`
      : `IN ${this.draft.tupleChoices([...others, of(this.row)])}`;
    this.add(columns, `(${names(columns)}) ${relation}`);
  }

  private bounds(columns: readonly Column[], subject: string, ends: () => [low: string, high: string]): void {
    const { random } = this.world;
    const [low, high] = ends();
    const sides = random.pick(['low', 'high', 'both']);
    if (sides !== 'high') this.add(columns, `${subject} ${random.pick(['>', '>=', '>='])} ${low}`);
    if (sides !== 'low') this.add(columns, `${subject} ${random.pick(['<', '<=', '<='])} ${high}`);
  }

  private hasAttachedIndex(): boolean {
    return this.table.indexes.some((index) => index.attached);
  }

  /** Avoided: null-in-a-range-or-list. */
  private present(row: Row, column: Column): Sample {
    const sample = this.world.valueIn(row, column);
    return sample.bytes === null ? this.world.samples.of(column.type) : sample;
  }

  private own(column: Column): Sample {
    return this.world.valueIn(this.row, column);
  }

  private add(columns: readonly Column[], relation: string): void {
    this.relations.push(relation);
    for (const column of columns) this.restricted.add(column.name);
  }
}
