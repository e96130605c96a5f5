import { mean, squaredDistance } from './geometry.ts';

/** Groups aim at this size, and one of twice as many is split again. */
const CLUSTER_SIZE = 160;
const MOST_BRANCHES = 24;
const SAMPLES_PER_BRANCH = 32;
const TRAINING_ROUNDS = 4;
/** Vectors that this many splits have not told apart, such as equal ones, are cut up in their given order. */
const DEEPEST_SPLIT = 8;

export interface Member {
  readonly ordinal: number;
  readonly vector: Float32Array;
}

/** Work in slices. Each yield says about how many components were read since the last. */
export type Work<T> = Generator<number, T, void>;

/** Adds small groups of near vectors to `clusters`, by k-means within k-means, in time n log n. */
export function* cluster(members: readonly Member[], clusters: (readonly Member[])[], depth = 0): Work<void> {
  if (members.length < 2 * CLUSTER_SIZE || depth === DEEPEST_SPLIT) {
    for (let start = 0; start < members.length; start += 2 * CLUSTER_SIZE) {
      clusters.push(members.slice(start, start + 2 * CLUSTER_SIZE));
    }
    return;
  }
  const branches = Math.min(MOST_BRANCHES, Math.ceil(members.length / CLUSTER_SIZE));
  const sample = spaced(members, branches * SAMPLES_PER_BRANCH);
  let centres = spaced(sample, branches).map(({ vector }) => vector);
  for (let round = 0; round < TRAINING_ROUNDS; round++) {
    const groups = yield* assign(sample, centres);
    centres = groups.map((group) => mean(group.map(({ vector }) => vector)));
  }
  for (const group of yield* assign(members, centres)) yield* cluster(group, clusters, depth + 1);
}

function spaced(members: readonly Member[], count: number): Member[] {
  return Array.from({ length: count }, (_, index) => members[Math.floor((index * members.length) / count)]);
}

/** Groups members by their nearest centre. No group is empty. */
function* assign(members: readonly Member[], centres: readonly Float32Array[]): Work<Member[][]> {
  const groups = centres.map((): Member[] => []);
  for (const member of members) {
    groups[nearest(member.vector, centres)].push(member);
    yield centres.length * member.vector.length;
  }
  return groups.filter((group) => group.length > 0);
}

function nearest(vector: Float32Array, centres: readonly Float32Array[]): number {
  let best = 0;
  let bestDistance = Number.POSITIVE_INFINITY;
  for (let index = 0; index < centres.length; index++) {
    const distance = squaredDistance(vector, centres[index]);
    if (distance < bestDistance) {
      best = index;
      bestDistance = distance;
    }
  }
  return best;
}
