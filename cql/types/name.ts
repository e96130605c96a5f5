import { RESERVED_WORDS } from '../syntax/keywords.ts';
import { nestedTypes } from './traits.ts';
import type { CqlType } from './type.ts';

const SHOWN_CHARACTERS = 80;

/** As `system_schema` and DESCRIBE print it. */
export function typeName(type: CqlType): string {
  const nested = nestedTypes(type);
  switch (type.kind) {
    case 'list':
    case 'set':
    case 'map':
      return frozenIf(type.frozen, `${type.kind}<${nested.map(typeName).join(', ')}>`);
    case 'tuple':
      return frozenIf(true, `tuple<${nested.map(typeName).join(', ')}>`);
    case 'udt':
      return frozenIf(type.frozen, quoteIdentifier(type.name));
    case 'vector':
      return `vector<${typeName(type.element)}, ${type.dimensions}>`;
    default:
      return type.kind;
  }
}

function frozenIf(frozen: boolean, name: string): string {
  return frozen ? `frozen<${name}>` : name;
}

/** Adds quotes only where the name needs them. */
export function quoteIdentifier(name: string): string {
  const bare = /^[a-z][a-z0-9_]*$/.test(name) && !RESERVED_WORDS.has(name);
  return bare ? name : `"${name.replaceAll('"', '""')}"`;
}

export function quoteString(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** As much of a user's text as an error message should repeat. */
export function abbreviate(text: string): string {
  return text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}...` : text;
}
