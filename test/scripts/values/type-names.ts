import type { CqlType } from '../../../cql/types/type.ts';

/** A type as a result's metadata gives it: the protocol does not say what is frozen. */
export function resultTypeName(type: CqlType): string {
  switch (type.kind) {
    case 'list':
    case 'set':
      return `${type.kind}<${resultTypeName(type.element)}>`;
    case 'map':
      return `map<${resultTypeName(type.key)}, ${resultTypeName(type.value)}>`;
    case 'tuple':
      return `tuple<${type.elements.map(resultTypeName).join(', ')}>`;
    case 'vector':
      return `vector<${resultTypeName(type.element)}, ${type.dimensions}>`;
    case 'udt':
      return type.name;
    default:
      return type.kind;
  }
}
