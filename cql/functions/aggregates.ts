import { type Comparator, comparatorOf } from '../types/compare.ts';
import { packFields, splitFields } from '../types/composite.ts';
import { copyOf, decodeBigintAsNumber, encodeBigint } from '../types/scalars.ts';
import { NUMERIC_KINDS, type NumericKind } from '../types/traits.ts';
import { type CqlType, NATIVE, type Value } from '../types/type.ts';
import type { Accumulator, AggregateFunction, Template } from './function.ts';
import { startTotal, type Total } from './numbers/totals.ts';
import { argumentType } from './template.ts';

class Count implements Accumulator {
  constructor(private count: number) {}

  add(): void {
    this.count++;
  }

  state(): Uint8Array {
    return encodeBigint(this.count);
  }

  result(): Value {
    return this.state();
  }
}

class Extreme implements Accumulator {
  constructor(
    private readonly compare: Comparator,
    private readonly direction: 1 | -1,
    private best: Value,
  ) {}

  add(bytes: Uint8Array, start: number, end: number): void {
    const { best } = this;
    if (best === null || this.direction * this.compare(bytes, start, end, best, 0, best.length) > 0)
      this.best = copyOf(bytes, start, end);
  }

  state(): Uint8Array {
    return packFields([this.best]);
  }

  result(): Value {
    return this.best;
  }
}

function aggregate(
  name: string,
  parameters: readonly CqlType[],
  returns: CqlType,
  start: AggregateFunction['start'],
): AggregateFunction {
  return { kind: 'aggregate', name, parameters, returns, start };
}

function startCount(state: Uint8Array | null): Accumulator {
  return new Count(state === null ? 0 : decodeBigintAsNumber(state));
}

export function extremeOf(name: 'min' | 'max', type: CqlType): AggregateFunction {
  const compare = comparatorOf(type);
  return aggregate(
    name,
    [type],
    type,
    (state) => new Extreme(compare, name === 'max' ? 1 : -1, state && splitFields(state)[0]),
  );
}

export function totalOf(name: Total, kind: NumericKind): AggregateFunction {
  return aggregate(name, [NATIVE[kind]], NATIVE[kind], (state) => startTotal(name, kind, state));
}

/** `count(*)`. Call `add` once a row, with any bytes. */
export const COUNT_ROWS = aggregate('count_rows', [], NATIVE.bigint, startCount);

export const AGGREGATES: readonly AggregateFunction[] = [
  COUNT_ROWS,
  aggregate('count', [NATIVE.blob], NATIVE.bigint, startCount),
  ...NUMERIC_KINDS.flatMap((kind) => [totalOf('sum', kind), totalOf('avg', kind)]),
];

export const AGGREGATE_TEMPLATES: Record<string, Template> = {
  min: (site) => extremeOf('min', argumentType(site, 0, site.receiver)),
  max: (site) => extremeOf('max', argumentType(site, 0, site.receiver)),
};
