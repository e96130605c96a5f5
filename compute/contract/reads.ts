import type { ByteWriter } from '../../cql/bytes/byte-writer.ts';
import type { Eventually } from '../../cql/eventually.ts';
import type { Progress } from '../../cql/select/run/progress.ts';
import type { Leg } from '../../cql/select/run/scan.ts';
import type { PlacedKeyspace, ShardPlace } from './placement.ts';

/** One shard's share of a page. All but the plan is plain data. */
export interface ReadCall extends Leg {
  readonly keyspace: PlacedKeyspace;
  readonly place: ShardPlace;
  /** What earlier calls have counted for this page. */
  readonly readUnits: number;
}

export interface ReadReply {
  readonly progress: Progress;
  /** For the page so far, this call included. */
  readonly readUnits: number;
}

export interface ShardReads {
  /** Appends the shard's rows to `out`, which holds those of the earlier calls. */
  read(call: ReadCall, out: ByteWriter): Eventually<ReadReply>;
}
