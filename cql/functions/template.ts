import { invalid } from '../errors.ts';
import { typeName } from '../types/name.ts';
import type { CqlType } from '../types/type.ts';
import { type CallSite, likelyType } from './function.ts';

/** The type of one argument of a template. `fallback` serves if it has none of its own. */
export function argumentType(site: CallSite, index: number, fallback: CqlType | null = null): CqlType {
  if (index >= site.args.length) throw invalid(`${site.name} needs more arguments than ${site.args.length}.`);
  const type = likelyType(site.args[index]) ?? fallback;
  if (type === null) {
    throw invalid(`The type of argument ${index + 1} of ${site.name} is unknown: give it a type hint, as in (int) ?.`);
  }
  return type;
}

export function requireType<T extends CqlType>(
  site: CallSite,
  type: CqlType,
  accepts: (type: CqlType) => type is T,
  wanted: string,
): T {
  if (!accepts(type)) throw invalid(`${site.name} takes ${wanted}, not a value of type ${typeName(type)}.`);
  return type;
}
