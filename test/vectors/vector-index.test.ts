import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { VectorIndexBuilder } from '../../compute/vectors/builder.ts';
import type { Similarity } from '../../compute/vectors/geometry.ts';
import { VectorIndex } from '../../compute/vectors/vector-index.ts';
import { viewOf } from '../../cql/bytes/byte-writer.ts';
import { systemRuntime } from '../../infra/process/system-runtime.ts';

type Vector = number[];

const dot = (a: Vector, b: Vector): number => a.reduce((sum, component, index) => sum + component * b[index], 0);
const SCORES: Record<Similarity, (a: Vector, b: Vector) => number> = {
  cosine: (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)),
  dot_product: dot,
  euclidean: (a, b) => -a.reduce((sum, component, index) => sum + (component - b[index]) ** 2, 0),
};

/** Seeded vectors in twenty blobs around `origin`. */
function blobs(count: number, dimensions: number, origin = 0): Vector[] {
  let state = 7;
  const random = (): number => {
    state = (state * 48_271) % 0x7fff_ffff;
    return state / 0x7fff_ffff - 0.5;
  };
  const centres = Array.from({ length: 20 }, () => Array.from({ length: dimensions }, random));
  return Array.from({ length: count }, (_, index) =>
    centres[index % 20].map((at) => Math.fround(origin + at + random())),
  );
}

function wire(vector: Vector): Buffer {
  return Buffer.from(Float32Array.from(vector).buffer).swap32();
}

function build(vectors: Vector[], similarity: Similarity, runtime = systemRuntime): Promise<Uint8Array> {
  const builder = new VectorIndexBuilder(vectors[0]?.length ?? 3, similarity, runtime);
  for (const vector of vectors) builder.add(viewOf(wire(vector)), 0);
  return builder.finish();
}

describe('a shortlist is short and holds the ten nearest', () => {
  test.each([
    { similarity: 'cosine', count: 3000, dimensions: 100, origin: 0 },
    { similarity: 'dot_product', count: 3000, dimensions: 30, origin: 0 },
    { similarity: 'euclidean', count: 1500, dimensions: 300, origin: 0 },
    { similarity: 'euclidean', count: 15_000, dimensions: 2, origin: 5000 },
    { similarity: 'euclidean', count: 1000, dimensions: 1, origin: 0 },
  ] as const)('$similarity, $count of $dimensions dimensions', async ({ similarity, count, dimensions, origin }) => {
    const vectors = blobs(count + 20, dimensions, origin);
    const queries = vectors.splice(count);
    const index = new VectorIndex(await build(vectors, similarity));
    let found = 0;
    let offered = 0;
    for (const query of queries) {
      const scores = vectors.map((vector) => SCORES[similarity](query, vector));
      const nearest = [...scores.keys()].sort((a, b) => scores[b] - scores[a]).slice(0, 10);
      const shortlist = index.search(wire(query), 10);
      found += nearest.filter((ordinal) => shortlist.includes(ordinal)).length;
      offered += shortlist.length;
    }
    expect(found / 200).toBeGreaterThanOrEqual(0.95);
    expect(offered / 20).toBeLessThan(100);
  });
});

test('offers at least as many as asked for, in order, and all when there are no more', async () => {
  const index = new VectorIndex(await build(blobs(500, 8), 'cosine'));
  const query = wire(blobs(1, 8)[0]);
  for (const count of [1, 100, 499]) {
    const ordinals = [...index.search(query, count)];
    expect(ordinals.length).toBeGreaterThanOrEqual(count);
    expect(ordinals).toEqual([...new Set(ordinals)].sort((a, b) => a - b));
  }
  expect([...index.search(query, 500)]).toEqual([...Array(500).keys()]);
  expect(new VectorIndex(await build([], 'cosine')).search(wire([1, 2, 3]), 5)).toHaveLength(0);
});

test('equal, zero, huge and broken vectors hide no others', async () => {
  const odd = [
    [0, 0],
    [Number.NaN, 1],
    [3e38, Number.NEGATIVE_INFINITY],
  ];
  const vectors = [[-1, -2], ...odd, ...Array.from({ length: 2000 }, () => [1, 1])];
  for (const similarity of ['cosine', 'euclidean'] as const) {
    const index = new VectorIndex(await build(vectors, similarity));
    expect(index.search(wire([-1, -2]), 1)).toContain(0);
    expect(index.search(wire([1, 1]), 10).length).toBeLessThan(500);
  }
});

test('a build lets other work run', async () => {
  let pauses = 0;
  const soon = (task: () => void): void => {
    pauses++;
    task();
  };
  await build(blobs(2000, 64), 'cosine', { ...systemRuntime, soon });
  expect(pauses).toBeGreaterThan(5);
});

test('the format is pinned, and damage is noticed', async () => {
  const bytes = await build(blobs(5, 3), 'euclidean');
  expect(createHash('sha256').update(bytes).digest('hex').slice(0, 16)).toMatchInlineSnapshot(`"1d1e59bc34a61ea9"`);
  bytes[20] ^= 1;
  expect(() => new VectorIndex(bytes)).toThrow('corrupt');
});
