import type { BatchType, Values } from '../wire/connection.ts';
import type { Random } from './random.ts';
import { listSample, tupleSample } from './samples.ts';
import type { Sample } from './scalars.ts';

export interface Bound {
  readonly cql: string;
  readonly values: Values;
}

export interface Statement {
  /** Maintenance is for EbbDB alone, and must change no answer. */
  readonly kind: 'schema' | 'write' | 'read' | 'flush' | 'compact';
  /** With every value as a literal. */
  readonly cql: string;
  /** Prepared and executed in place of `cql`. */
  readonly bound?: Bound;
  /** Sent as a BATCH message in place of `cql`. */
  readonly batch?: { readonly type: BatchType; readonly entries: readonly Bound[] };
  /** Of a conditional write's result, compare only `[applied]`. Avoided: row-shown-by-a-static-condition. */
  readonly verdictOnly?: boolean;
  readonly pageSize?: number;
  /** The client's timestamp. */
  readonly timestamp?: number;
  /** How long after the case's start the client says that it is. */
  readonly elapsedSeconds?: number;
}

const SLOT = /\0(\d+)\0/g;

/** The values of a statement that is being written, each of which may travel as a literal or be bound. */
export class Draft {
  verdictOnly = false;
  private readonly slots: { readonly literal: string; readonly bytes: Buffer | null | undefined }[] = [];

  constructor(
    private readonly random: Random,
    readonly prepared: boolean,
  ) {}

  term(sample: Pick<Sample, 'literal' | 'bytes' | 'mistyped'>): string {
    return this.prepared && !sample.mistyped && this.random.chance(0.85)
      ? this.slot(sample.literal, sample.bytes)
      : sample.literal;
  }

  /** As `term`, but now and then unset. */
  optionalTerm(sample: Sample): string {
    return this.prepared && this.random.chance(0.06) ? this.slot('unset', undefined) : this.term(sample);
  }

  /** The right side of an IN. */
  choices(samples: readonly Sample[]): string {
    if (this.random.chance(0.6)) return `(${samples.map((sample) => this.term(sample)).join(', ')})`;
    return this.term({ ...listSample(samples), literal: tupleSample(samples).literal });
  }

  /** The right side of an IN on several columns, whose tuples are all markers or none. */
  tupleChoices(tuples: readonly (readonly Sample[])[]): string {
    const whole = tuples.map(tupleSample);
    const list = (items: string[]): string => `(${items.join(', ')})`;
    return this.random.weighted([
      [2, () => list(tuples.map((samples) => list(samples.map((sample) => this.term(sample)))))],
      [
        this.prepared && !whole.some((tuple) => tuple.mistyped) && 1,
        () => list(whole.map(({ literal, bytes }) => this.slot(literal, bytes))),
      ],
      [1, () => this.term({ ...listSample(whole), literal: tupleSample(whole).literal })],
    ]);
  }

  tuple(samples: readonly Sample[]): string {
    if (this.random.chance(0.3)) return this.term(tupleSample(samples));
    return `(${samples.map((sample) => this.term(sample)).join(', ')})`;
  }

  bind(text: string): Bound {
    const values = [...text.matchAll(SLOT)].map(([, index]) => this.slots[Number(index)].bytes);
    return { cql: text.replace(SLOT, '?'), values };
  }

  finish(kind: Statement['kind'], text: string): Statement {
    const cql = text.replace(SLOT, (_, index) => this.slots[Number(index)].literal);
    return { kind, cql, verdictOnly: this.verdictOnly, bound: this.prepared ? this.bind(text) : undefined };
  }

  private slot(literal: string, bytes: Buffer | null | undefined): string {
    return `\0${this.slots.push({ literal, bytes }) - 1}\0`;
  }
}

/** Joins the clauses that are present. */
export function clauses(...parts: (string | false)[]): string {
  return parts.filter(Boolean).join(' ');
}
