import type { CqlType } from '../../../cql/types/type.ts';
import { fixedWidth } from '../../scripts/values/from-bytes.ts';
import { int, sized, unsignedVint } from '../wire/notation.ts';
import type { Random } from './random.ts';
import { type Rank, type Sample, SCALARS } from './scalars.ts';

export const NULL: Sample = { literal: 'null', json: 'null', bytes: null, rank: null };

export function compareRanks(a: Rank, b: Rank): number {
  if (a === null || b === null) return Number(b === null) - Number(a === null);
  if (typeof a !== 'object' || typeof b !== 'object') return a < b ? -1 : Number(a > b);
  for (let index = 0; index < Math.min(a.length, b.length); index++) {
    const order = compareRanks(a[index], b[index]);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

export function sortedDistinct(samples: readonly Sample[]): Sample[] {
  const sorted = samples.toSorted((a, b) => compareRanks(a.rank, b.rank));
  return sorted.filter((sample, index) => index === 0 || compareRanks(sorted[index - 1].rank, sample.rank) !== 0);
}

const literals = (parts: readonly Sample[]): string => parts.map((part) => part.literal).join(', ');
const jsonArray = (parts: readonly Sample[]): string => `[${parts.map((part) => part.json).join(', ')}]`;

function composite(literal: string, json: string, parts: readonly Sample[], count?: number): Sample {
  const bytes = Buffer.concat([
    ...(count === undefined ? [] : [int(count)]),
    ...parts.map((part) => sized(part.bytes)),
  ]);
  return { literal, json, bytes, rank: parts.map((part) => part.rank), mistyped: parts.some((part) => part.mistyped) };
}

export function listSample(elements: readonly Sample[]): Sample {
  return composite(`[${literals(elements)}]`, jsonArray(elements), elements, elements.length);
}

/** The literal keeps the given order and repeats. */
export function setSample(elements: readonly Sample[]): Sample {
  const sorted = sortedDistinct(elements);
  return composite(`{${literals(elements)}}`, jsonArray(sorted), sorted, sorted.length);
}

export function tupleSample(elements: readonly Sample[]): Sample {
  return composite(`(${literals(elements)})`, jsonArray(elements), elements);
}

function mapSample(keys: readonly Sample[], value: () => Sample): Sample {
  const entries = sortedDistinct(keys).map((key) => [key, value()]);
  const jsonKey = ({ json }: Sample): string => (json.startsWith('"') ? json : JSON.stringify(json));
  return composite(
    `{${entries.map(([key, entry]) => `${key.literal}: ${entry.literal}`).join(', ')}}`,
    `{${entries.map(([key, entry]) => `${jsonKey(key)}: ${entry.json}`).join(', ')}}`,
    entries.flat(),
    entries.length,
  );
}

function vectorSample(element: CqlType, elements: readonly Sample[]): Sample {
  const pieces = elements.flatMap(({ bytes }) => {
    const value = bytes ?? Buffer.alloc(0);
    return fixedWidth(element) ? [value] : [unsignedVint(BigInt(value.length)), value];
  });
  return { ...listSample(elements), bytes: Buffer.concat(pieces) };
}

const POOL_SIZE = 5;

/** A few values for each use of a type, so that statements meet each other's keys, elements and values. */
export class Samples {
  private readonly pools = new Map<CqlType, Sample[]>();

  constructor(private readonly random: Random) {}

  of(type: CqlType): Sample {
    const pool = this.pools.get(type) ?? this.random.several(POOL_SIZE, POOL_SIZE, () => this.fresh(type));
    this.pools.set(type, pool);
    return this.random.pick(pool);
  }

  some(type: CqlType, least = 1, most = 3): Sample[] {
    return this.random.several(least, most, () => this.of(type));
  }

  fresh(type: CqlType): Sample {
    const least = this.random.chance(0.15) ? 0 : 1;
    const orNull = (part: CqlType): Sample => (this.random.chance(0.15) ? NULL : this.of(part));
    switch (type.kind) {
      case 'list':
        return listSample(this.some(type.element, least));
      case 'set':
        return setSample(this.some(type.element, least));
      case 'map':
        return mapSample(this.some(type.key, least), () => this.of(type.value));
      case 'tuple':
        return tupleSample(type.elements.map(orNull));
      case 'vector':
        return vectorSample(type.element, this.some(type.element, type.dimensions, type.dimensions));
      case 'udt': {
        const fields = type.fields.map((field) => orNull(field.type));
        const entries = (spell: (name: string, field: Sample) => string): string =>
          `{${fields.map((field, index) => spell(type.fields[index].name, field)).join(', ')}}`;
        const literal = entries((name, field) => `${name}: ${field.literal}`);
        const json = entries((name, field) => `"${name}": ${field.json}`);
        return composite(literal, json, fields);
      }
      default:
        return SCALARS[type.kind](this.random);
    }
  }
}
