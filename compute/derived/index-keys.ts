import { ByteWriter } from '../../cql/bytes/byte-writer.ts';
import { type Int64, readInt32 } from '../../cql/bytes/int64.ts';
import { type KeyCodec, keyCodecOf } from '../../cql/keys/codec.ts';
import { AFTER } from '../../cql/restrictions/slices.ts';
import type { PartitionKey, Slice, TermLookup } from '../../cql/rows/source.ts';
import { termTypes } from '../../cql/schema/lookup.ts';
import type { Column, Index } from '../../cql/schema/model.ts';
import { NATIVE } from '../../cql/types/type.ts';
import type { KeyWindow } from '../../storage/rows/keys.ts';
import type { RowAddress } from './candidates.ts';

/** An index is one partition, so that a range of terms is one slice. */
export const INDEX_PARTITION: PartitionKey = { high: 0, low: 0, key: new Uint8Array(0) };

/** Stands before the token and before a clustering key, so that neither begins with 0xff or is empty. */
const MARK = 1;
const SIGN = 1 << 31;
const partitionCodec = keyCodecOf(NATIVE.blob);
const scratch = new ByteWriter();

/** The keys of one index's entries: term, token, partition key and, unless the row is static, clustering. */
export class IndexKeys {
  /** Whether values of different bytes may be one term. */
  readonly isLossy: boolean;
  private readonly termCodecs: readonly KeyCodec[];

  constructor(index: Index, column: Column) {
    this.termCodecs = termTypes(column.type, index.target).map((type) => keyCodecOf(type));
    this.isLossy = this.termCodecs.some(({ lossy }) => lossy);
  }

  /** `term` is a key and a value for an index on entries, and otherwise one value. */
  key(term: readonly Uint8Array[], partition: PartitionKey, row: KeyWindow | null): Uint8Array {
    this.begin(term);
    writeToken(partition);
    partitionCodec.encode(partition.key, scratch);
    if (row !== null) {
      scratch.byte(MARK);
      scratch.range(row.view, row.keyStart, row.keyEnd);
    }
    return scratch.copy();
  }

  /** The entries that a lookup matches. Those of a single term are in token order, and can be narrowed by it. */
  slice({ lower, upper, mapKey }: TermLookup, tokens: { from: Int64; through: Int64 } | null): Slice {
    const bound = (value: Uint8Array | undefined, token: Int64 | undefined, after: boolean): Uint8Array => {
      this.begin([mapKey, value].filter((part) => part !== null && part !== undefined));
      if (token !== undefined) writeToken(token);
      if (after) scratch.byte(AFTER);
      return scratch.copy();
    };
    return {
      start: bound(lower?.value, tokens?.from, lower?.inclusive === false),
      end: bound(upper?.value, tokens?.through, upper?.inclusive !== false),
    };
  }

  /** Where an entry's token stands. */
  tokenAt({ bytes, keyStart }: KeyWindow): number {
    let at = keyStart;
    for (const codec of this.termCodecs) at = codec.skip(bytes, at);
    return at + 1;
  }

  tokenHigh(entry: KeyWindow, tokenAt: number): number {
    return readInt32(entry.bytes, tokenAt) ^ SIGN;
  }

  address(entry: KeyWindow, tokenAt: number): RowAddress {
    const { bytes, keyEnd } = entry;
    scratch.length = 0;
    const rowAt = partitionCodec.decode(bytes, tokenAt + 8, scratch);
    const row = rowAt === keyEnd ? null : bytes.slice(rowAt + 1, keyEnd);
    return { high: this.tokenHigh(entry, tokenAt), low: readInt32(bytes, tokenAt + 4), key: scratch.copy(), row };
  }

  private begin(term: readonly Uint8Array[]): void {
    scratch.length = 0;
    for (const [position, value] of term.entries()) this.termCodecs[position].encode(value, scratch);
  }
}

function writeToken({ high, low }: Int64): void {
  scratch.byte(MARK);
  scratch.int(high ^ SIGN);
  scratch.int(low);
}
