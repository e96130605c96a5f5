import { viewOf } from '../bytes/byte-writer.ts';
import { invalid } from '../errors.ts';
import { encodeFloat } from '../types/scalars.ts';
import { type CqlType, NATIVE, type VectorType } from '../types/type.ts';
import { type Argument, type CallSite, likelyType, strict, type Template } from './function.ts';
import { argumentType, requireType } from './template.ts';

/** How alike two float vectors of one size are: the greater, the more. Sums are rounded as floats. */
export type Similarity = (a: Uint8Array, b: Uint8Array) => number;

const { fround } = Math;

function dotProduct(a: DataView, b: DataView): number {
  let sum = 0;
  for (let at = 0, end = a.byteLength; at < end; at += 4)
    sum = fround(sum + fround(a.getFloat32(at) * b.getFloat32(at)));
  return sum;
}

export const SIMILARITIES = {
  cosine(a, b) {
    const [left, right] = [viewOf(a), viewOf(b)];
    const squares = dotProduct(left, left) * dotProduct(right, right);
    if (squares === 0)
      throw invalid('The cosine similarity of a vector of zeros is undefined: use another similarity.');
    return fround(1 + fround(dotProduct(left, right) / Math.sqrt(squares))) / 2;
  },
  dot_product: (a, b) => fround(1 + dotProduct(viewOf(a), viewOf(b))) / 2,
  euclidean(a, b) {
    const [left, right] = [viewOf(a), viewOf(b)];
    let sum = 0;
    for (let at = 0; at < a.length; at += 4) {
      const difference = fround(left.getFloat32(at) - right.getFloat32(at));
      sum = fround(sum + fround(difference * difference));
    }
    return fround(1 / fround(1 + sum));
  },
} satisfies Record<string, Similarity>;

function isFloatVector(type: CqlType): type is VectorType {
  return type.kind === 'vector' && type.element.kind === 'float';
}

function vectorTypeOf(argument: Argument): CqlType | null {
  const dimensions = argument.type === null ? argument.listLength : undefined;
  return dimensions ? { kind: 'vector', element: NATIVE.float, dimensions } : likelyType(argument);
}

function template(similarity: Similarity): Template {
  return (site: CallSite) => {
    const given = site.args.map(vectorTypeOf).find((type) => type !== null) ?? argumentType(site, 0);
    const type = requireType(site, given, isFloatVector, 'two vectors of floats');
    return strict(site.name, [type, type], NATIVE.float, (args) => encodeFloat(similarity(args[0], args[1])));
  };
}

export const SIMILARITY_TEMPLATES: Record<string, Template> = Object.fromEntries(
  Object.entries(SIMILARITIES).map(([name, similarity]) => [`similarity_${name}`, template(similarity)]),
);
