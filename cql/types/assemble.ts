import { invalid } from '../errors.ts';
import { sortDistinct, sortEntries, valueComparatorOf } from './compare.ts';
import { type Entry, packElements, packEntries, packFields, packVector } from './composite.ts';
import { type CqlType, isMultiCell, type Value } from './type.ts';
import { checkValueSize } from './validate.ts';

/** Makes a valid value from valid parts: elements, fields, or for a map its keys and values in turn. */
export type Packer = (parts: readonly Value[]) => Uint8Array;

export function packerOf(type: CqlType): Packer {
  const pack = unlimitedPackerOf(type);
  if (isMultiCell(type)) return pack;
  return (parts) => {
    const value = pack(parts);
    checkValueSize(value.length);
    return value;
  };
}

function unlimitedPackerOf(type: CqlType): Packer {
  switch (type.kind) {
    case 'list':
      return (parts) => packElements(withoutNull(parts));
    case 'vector':
      return (parts) => packVector(type, withoutNull(parts));
    case 'set': {
      const compare = valueComparatorOf(type.element);
      return (parts) => packElements(sortDistinct(withoutNull(parts), compare));
    }
    case 'map': {
      const compare = valueComparatorOf(type.key);
      return (parts) => {
        const items = withoutNull(parts);
        const entries: Entry[] = [];
        for (let index = 0; index < items.length; index += 2) entries.push([items[index], items[index + 1]]);
        return packEntries(sortEntries(entries, compare));
      };
    }
    default:
      return packFields;
  }
}

function withoutNull(parts: readonly Value[]): readonly Uint8Array[] {
  if (parts.includes(null)) throw invalid('A collection or vector cannot hold null: give every element a value.');
  return parts as readonly Uint8Array[];
}
