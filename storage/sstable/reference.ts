import type { Int64 } from '../rows/keys.ts';
import type { Summary } from './summary.ts';

export const SSTABLE_VERSION = 1;

/** A range of bytes, with the end left out. */
export type Extent = readonly [start: number, end: number];

/** What a manifest says of one SSTable: a stretch of one table's rows, in a part of one object. */
export interface SSTableReference {
  readonly version: number;
  readonly key: string;
  /** Where it starts in the object. Its extents count from here. */
  readonly offset: number;
  readonly storedBytes: number;
  readonly index: Extent;
  /** What the schema's rules stored beside the rows, by name. */
  readonly attachments: Readonly<Record<string, Extent>>;

  readonly tableId: number;
  /** The SSTables of a run do not overlap, and stand in the manifest in key order. */
  readonly run: string;
  /** The separator of its first block, in base64. */
  readonly first: string;
  readonly lastToken: Int64;
  readonly summary: Summary;
}
