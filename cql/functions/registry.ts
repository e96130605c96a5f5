import { AGGREGATE_TEMPLATES, AGGREGATES } from './aggregates.ts';
import { BLOB_CONVERSIONS } from './blobs.ts';
import { CASTS } from './casts.ts';
import { COLLECTION_TEMPLATES } from './collections.ts';
import type { CqlFunction, Template } from './function.ts';
import { GENERATORS } from './generators.ts';
import { JSON_TEMPLATES } from './json.ts';
import { MASK_TEMPLATES } from './masks.ts';
import { MATH_FUNCTIONS } from './math.ts';
import { SIMILARITY_TEMPLATES } from './similarity.ts';
import { TIME_FUNCTIONS } from './time.ts';
import { tokenTemplate } from './token.ts';

let registry: Map<string, Template | CqlFunction[]> | undefined;

/** A template, or all the overloads of a name. */
export function builtInNamed(name: string): Template | readonly CqlFunction[] | undefined {
  registry ??= buildRegistry();
  return registry.get(name);
}

function buildRegistry(): Map<string, Template | CqlFunction[]> {
  const overloads = new Map<string, CqlFunction[]>();
  for (const builtIn of [
    ...AGGREGATES,
    ...BLOB_CONVERSIONS,
    ...CASTS,
    ...GENERATORS,
    ...MATH_FUNCTIONS,
    ...TIME_FUNCTIONS,
  ]) {
    for (const name of new Set([builtIn.name, oldNameOf(builtIn.name)]))
      overloads.set(name, [...(overloads.get(name) ?? []), { ...builtIn, name }]);
  }
  const templates = {
    ...AGGREGATE_TEMPLATES,
    ...COLLECTION_TEMPLATES,
    ...JSON_TEMPLATES,
    ...MASK_TEMPLATES,
    ...SIMILARITY_TEMPLATES,
    token: tokenTemplate,
  };
  return new Map<string, Template | CqlFunction[]>([...overloads, ...Object.entries(templates)]);
}

export function isTemplate(name: string): boolean {
  return typeof builtInNamed(name) === 'function';
}

/** The spelling from before Cassandra 5.0, which still works. */
function oldNameOf(name: string): string {
  const keptCapitals = name.startsWith('cast_as_') || name === 'count_rows';
  return name.replace(/_(.)/g, (_, letter: string) => (keptCapitals ? letter.toUpperCase() : letter));
}
