import type { CqlType } from '../../../cql/types/type.ts';
import type { Random } from './random.ts';
import { NULL, Samples } from './samples.ts';
import type { Sample } from './scalars.ts';
import { Draft } from './statement.ts';
import { allColumns, type Column, makeTable, type Table } from './table.ts';
import { TypeMaker } from './types.ts';

/** A value for every column, by name. */
export type Row = ReadonlyMap<string, Sample>;

const REMEMBERED_ROWS = 12;
const MISTAKE_RATE = 0.01;

/** What the generator knows about one case: its schema, its clocks, and the rows that it wrote last. */
export class World {
  readonly samples: Samples;
  readonly types: TypeMaker;
  readonly table: Table;
  readonly views: Table[] = [];
  readonly counters: boolean;
  readonly hasViews: boolean;
  /** Avoided: server-timestamps. Either the client gives every timestamp, or none is given or read. */
  readonly clientTimestamps: boolean;
  /** Whether time passes. Avoided: expiry-by-the-servers-clock. */
  readonly expiring: boolean;
  timestamp = 1000;
  elapsedSeconds = 0;
  private readonly written: Row[] = [];

  constructor(readonly random: Random) {
    this.samples = new Samples(random);
    this.types = new TypeMaker(random);
    this.counters = random.chance(0.08);
    this.hasViews = !this.counters && random.chance(0.2);
    this.clientTimestamps = !this.counters && random.chance(0.6);
    this.expiring = this.clientTimestamps && !this.hasViews && random.chance(0.4);
    this.table = makeTable(random, this.types, { counters: this.counters, statics: !this.hasViews });
  }

  draft(): Draft {
    return new Draft(this.random, this.random.chance(0.35));
  }

  /** Whether to break a rule of the language here, so that refusals are compared too. */
  errs(): boolean {
    return this.random.chance(MISTAKE_RATE);
  }

  /** Where no time passes, it outlasts the lead of the client's clock. */
  timeToLive(): number {
    return this.random.pick([0, 100, 100, 500, 600_000]) * (this.expiring ? 1 : 1000);
  }

  /** A row that is likely to exist. */
  knownRow(): Row {
    return this.written.length > 0 && this.random.chance(0.93) ? this.random.pick(this.written) : this.newRow();
  }

  /** Often in a partition that exists, and close to one of its rows. */
  newRow(): Row {
    const { random, table, written } = this;
    const neighbour = written.length > 0 && random.chance(0.8) ? random.pick(written) : undefined;
    const shared = table.partitionKey.length + random.between(0, Math.max(0, table.clustering.length - 1));
    const entries = allColumns(table).map(({ name, type }, position): [string, Sample] => {
      return [name, (position < shared && neighbour?.get(name)) || this.filled(type)];
    });
    return new Map(entries);
  }

  remember(row: Row): void {
    if (this.written.push(row) > REMEMBERED_ROWS) this.written.shift();
  }

  valueIn(row: Row, column: Column): Sample {
    return this.usually(row.get(column.name) ?? this.samples.of(column.type), column.type);
  }

  /** Mostly a value in use, and sometimes one between them. */
  valueOf(type: CqlType): Sample {
    return this.usually(this.random.chance(0.15) ? this.samples.fresh(type) : this.samples.of(type), type);
  }

  /** Seldom empty, which a partition key may not be. */
  private filled(type: CqlType): Sample {
    const sample = this.samples.of(type);
    return sample.bytes?.length === 0 && this.random.chance(0.8) ? this.samples.fresh(type) : sample;
  }

  private usually(sample: Sample, type: CqlType): Sample {
    const { random } = this;
    // Avoided: errors-behind-a-false-condition.
    if (!this.clientTimestamps || !random.chance(MISTAKE_RATE / 2)) return sample;
    // Avoided: malformed-values.
    if (random.chance(0.5) || ['tuple', 'date'].includes(type.kind)) return NULL;
    return { ...this.samples.fresh({ kind: random.pick(['int', 'text', 'double']) }), mistyped: true };
  }
}
