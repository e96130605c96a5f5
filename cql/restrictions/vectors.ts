import { invalid } from '../errors.ts';
import type { Index } from '../schema/model.ts';
import { decodeFloat } from '../types/scalars.ts';

const FLOAT_BYTES = 4;
/** Cassandra's bound. Below it, a sum of squares still fits a float. */
const MAX_COMPONENT = 1e17;

/** `cosine`, `dot_product` or `euclidean`. */
export function similarityOf({ options }: Index): string {
  return options.similarity_function?.toLowerCase() ?? 'cosine';
}

/** Refuses a vector that an index can neither hold nor be searched for. */
export function checkIndexable(vector: Uint8Array, index: Index): void {
  let isZero = true;
  for (let at = 0; at < vector.length; at += FLOAT_BYTES) {
    const component = decodeFloat(vector, at);
    if (!(Math.abs(component) <= MAX_COMPONENT)) {
      throw invalid(`Index ${index.name} needs vectors whose components are at most 1e17 in size, not ${component}.`);
    }
    if (component !== 0) isZero = false;
  }
  if (isZero && similarityOf(index) === 'cosine') {
    throw invalid(`Index ${index.name} compares by cosine, and a zero vector has no direction. Use another vector.`);
  }
}
