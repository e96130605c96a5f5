export type Similarity = 'cosine' | 'dot_product' | 'euclidean';

/**
 * Decodes a `vector<float>` into `into`. For cosine it is scaled to length 1, where the nearest by angle are the nearest
 * by distance. A component that is not finite counts as 0, so it cannot spoil the centre of its cluster.
 */
export function readVector(view: DataView, start: number, similarity: Similarity, into: Float32Array): Float32Array {
  for (let index = 0; index < into.length; index++) {
    const component = view.getFloat32(start + index * 4);
    into[index] = Number.isFinite(component) ? component : 0;
  }
  const length = similarity === 'cosine' ? Math.sqrt(dot(into, into)) : 0;
  if (length > 0) for (let index = 0; index < into.length; index++) into[index] /= length;
  return into;
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index] * b[index];
  return sum;
}

/** The hottest loop of a build. Four sums let the processor overlap its additions. */
export function squaredDistance(a: Float32Array, b: Float32Array): number {
  let sum0 = 0;
  let sum1 = 0;
  let sum2 = 0;
  let sum3 = 0;
  let index = 0;
  for (const whole = a.length & ~3; index < whole; index += 4) {
    const gap0 = a[index] - b[index];
    const gap1 = a[index + 1] - b[index + 1];
    const gap2 = a[index + 2] - b[index + 2];
    const gap3 = a[index + 3] - b[index + 3];
    sum0 += gap0 * gap0;
    sum1 += gap1 * gap1;
    sum2 += gap2 * gap2;
    sum3 += gap3 * gap3;
  }
  for (; index < a.length; index++) sum0 += (a[index] - b[index]) ** 2;
  return sum0 + sum1 + sum2 + sum3;
}

/** Of one vector or more. */
export function mean(vectors: readonly Float32Array[]): Float32Array {
  const sums = new Float64Array(vectors[0].length);
  for (const vector of vectors) for (let index = 0; index < sums.length; index++) sums[index] += vector[index];
  return new Float32Array(sums.map((sum) => sum / vectors.length));
}
