import { crc32 } from '@node-rs/crc32';
import { viewOf } from '../../cql/bytes/byte-writer.ts';
import { CHECKSUM_BYTES, FORMAT_VERSION, HEADER, MEMBER, SIMILARITIES } from './format.ts';
import { dot, readVector, type Similarity, squaredDistance } from './geometry.ts';
import { codeBits, Rotation } from './rotation.ts';
import { Shortlist } from './shortlist.ts';

/** A search looks at this many codes times the square root of the index's size, and more for many results. */
const CODES_PER_ROOT = 100;
const CODES_PER_RESULT = 50;
/** Two and a half standard errors: one is about 0.6 times the weight times the distance from query to centre. */
const MARGIN = 2.5 * 0.6;

interface Cluster {
  readonly centre: Float32Array;
  readonly membersStart: number;
  readonly memberCount: number;
}

/**
 * An approximate index of one SSTable's vectors: small clusters (an inverted file) of one-bit codes with bounded error
 * (the RaBitQ estimator). It holds no vectors, so it gives a shortlist, which the caller ranks by the rows themselves.
 */
export class VectorIndex {
  /** How many vectors were indexed. */
  readonly size: number = 0;
  private readonly view: DataView;
  private readonly similarity: Similarity;
  private readonly dimensions: number;
  private readonly rotation: Rotation;
  private readonly memberBytes: number;
  private readonly clusters: Cluster[] = [];

  /** Reads what a builder gave, in place: the bytes must not change. */
  constructor(bytes: Uint8Array) {
    const view = viewOf(bytes);
    const end = bytes.length - CHECKSUM_BYTES;
    if (end < HEADER.bytes || view.getUint32(end) !== crc32(bytes.subarray(0, end))) {
      throw new Error('The vector index is corrupt: it does not match its checksum');
    }
    if (bytes[HEADER.version] !== FORMAT_VERSION) {
      throw new Error(`The vector index has format ${bytes[HEADER.version]}, which needs a newer EbbDB`);
    }
    this.view = view;
    this.similarity = SIMILARITIES[bytes[HEADER.similarity]];
    this.dimensions = view.getUint16(HEADER.dimensions);
    this.rotation = new Rotation(codeBits(this.dimensions));
    this.memberBytes = MEMBER.code + this.rotation.bits / 8;
    let at: number = HEADER.bytes;
    for (let left = view.getUint32(HEADER.clusters); left > 0; left--) {
      const memberCount = view.getUint32(at);
      const centre = readVector(view, at + 4, 'euclidean', new Float32Array(this.dimensions));
      const membersStart = at + 4 + centre.byteLength;
      this.clusters.push({ centre, membersStart, memberCount });
      this.size += memberCount;
      at = membersStart + memberCount * this.memberBytes;
    }
  }

  /**
   * Ascending ordinals, among which the `count` nearest to a `vector<float>` very likely are: at least `count` of them,
   * typically several times as many, and all if there are no more than `count`.
   */
  search(vector: Uint8Array, count: number): Uint32Array {
    if (count >= this.size) return new Uint32Array(this.size).map((_, ordinal) => ordinal);
    const query = readVector(viewOf(vector), 0, this.similarity, new Float32Array(this.dimensions));
    const sums = signedSums(this.rotation.apply(query, new Float64Array(this.rotation.bits)));
    const nearestFirst = this.clusters
      .map((cluster) => {
        const squared = squaredDistance(query, cluster.centre);
        const base = this.similarity === 'dot_product' ? -dot(query, cluster.centre) : squared / 2;
        return { cluster, base, margin: MARGIN * Math.sqrt(squared) };
      })
      .sort((a, b) => a.base - b.base);

    const shortlist = new Shortlist(count);
    let codesLeft = CODES_PER_ROOT * Math.sqrt(this.size) + CODES_PER_RESULT * count;
    for (const { cluster, base, margin } of nearestFirst) {
      this.estimate(cluster, base, margin, sums, shortlist);
      codesLeft -= cluster.memberCount;
      if (codesLeft <= 0) break;
    }
    return shortlist.ordinals();
  }

  private estimate(cluster: Cluster, base: number, margin: number, sums: Float64Array, shortlist: Shortlist): void {
    const { view, memberBytes } = this;
    const end = cluster.membersStart + cluster.memberCount * memberBytes;
    for (let at = cluster.membersStart; at < end; at += memberBytes) {
      let sum = 0;
      for (let from = at + MEMBER.code, row = 0; from < at + memberBytes; from += 4, row += 1024) {
        const word = view.getInt32(from, true);
        const low = sums[row | (word & 0xff)] + sums[row | 256 | ((word >>> 8) & 0xff)];
        sum += low + (sums[row | 512 | ((word >>> 16) & 0xff)] + sums[row | 768 | (word >>> 24)]);
      }
      const weight = view.getFloat64(at + MEMBER.weight);
      const estimate = base + view.getFloat64(at + MEMBER.offset) - weight * sum;
      const hope = estimate - weight * margin;
      if (hope < shortlist.threshold) shortlist.offer(view.getUint32(at + MEMBER.ordinal), estimate, hope);
    }
  }
}

/** For each byte of a code and each of its 256 values, the sum of eight components under those signs. */
function signedSums(rotated: Float64Array): Float64Array {
  const sums = new Float64Array(rotated.length * 32);
  for (let first = 0, row = 0; first < rotated.length; first += 8, row += 256) {
    for (let bit = 0; bit < 8; bit++) sums[row] -= rotated[first + bit];
    for (let byte = 1; byte < 256; byte++) {
      const highestBit = 31 - Math.clz32(byte);
      sums[row + byte] = sums[row + (byte ^ (1 << highestBit))] + 2 * rotated[first + highestBit];
    }
  }
  return sums;
}
