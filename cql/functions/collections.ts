import { packElements, splitElements, splitEntries } from '../types/composite.ts';
import { copyOf } from '../types/scalars.ts';
import { isCollection, isNumeric, listOf, setOf } from '../types/traits.ts';
import { type CqlType, type ListType, type MapType, NATIVE, type SetType } from '../types/type.ts';
import { extremeOf, totalOf } from './aggregates.ts';
import { type AggregateFunction, type CallSite, strict, type Template } from './function.ts';
import type { Total } from './numbers/totals.ts';
import { argumentType, requireType } from './template.ts';

function isMap(type: CqlType): type is MapType {
  return type.kind === 'map';
}

function isListOrSet(type: CqlType): type is ListType | SetType {
  return type.kind === 'list' || type.kind === 'set';
}

function projection(part: 0 | 1, resultOf: (map: MapType) => CqlType): Template {
  return (site) => {
    const map = requireType(site, argumentType(site, 0), isMap, 'a map');
    return strict(site.name, [map], resultOf(map), (args) =>
      packElements(splitEntries(args[0]).map((entry) => entry[part])),
    );
  };
}

function overElements(aggregateOf: (element: CqlType, site: CallSite) => AggregateFunction): Template {
  return (site) => {
    const collection = requireType(site, argumentType(site, 0), isListOrSet, 'a list or a set');
    const aggregate = aggregateOf(collection.element, site);
    return strict(site.name, [collection], aggregate.returns, (args) => {
      const accumulator = aggregate.start(null);
      for (const element of splitElements(args[0])) if (element !== null) accumulator.add(element, 0, element.length);
      return accumulator.result();
    });
  };
}

function overNumbers(total: Total): Template {
  return overElements((element, site) =>
    totalOf(total, requireType(site, element, isNumeric, 'numbers as elements').kind),
  );
}

export const COLLECTION_TEMPLATES: Record<string, Template> = {
  map_keys: projection(0, (map) => setOf(map.key, false)),
  map_values: projection(1, (map) => listOf(map.value, false)),
  collection_count(site) {
    const collection = requireType(site, argumentType(site, 0), isCollection, 'a list, a set or a map');
    return strict(site.name, [collection], NATIVE.int, (args) => copyOf(args[0], 0, 4));
  },
  collection_min: overElements((element) => extremeOf('min', element)),
  collection_max: overElements((element) => extremeOf('max', element)),
  collection_sum: overNumbers('sum'),
  collection_avg: overNumbers('avg'),
};
