import type { ByteWriter } from '../../cql/bytes/byte-writer.ts';
import type { Eventually } from '../../cql/eventually.ts';
import type { Progress } from '../../cql/select/run/progress.ts';
import { runLeg } from '../../cql/select/run/scan.ts';
import type { ReadCall, ReadReply, ShardReads } from '../contract.ts';
import type { Shard, Shards } from '../shard/shard.ts';

/** Keys and values examined. */
const READ_UNIT_BYTES = 4096;

export function readUnitsOf(examinedBytes: number): number {
  return Math.max(1, Math.ceil(examinedBytes / READ_UNIT_BYTES));
}

export class Reads implements ShardReads {
  constructor(private readonly shards: Shards) {}

  read(call: ReadCall, out: ByteWriter): Eventually<ReadReply> {
    const shard = this.shards.open(call.keyspace, call.place);
    return shard instanceof Promise ? shard.then((awake) => readShard(awake, call, out)) : readShard(shard, call, out);
  }
}

function readShard(shard: Shard, call: ReadCall, out: ByteWriter): Eventually<ReadReply> {
  const progress = runLeg(shard.committed, call, shard.runtime, out);
  return progress instanceof Promise ? progress.then((done) => meter(shard, call, done)) : meter(shard, call, progress);
}

/** Each shard counts what it adds to the page's total, so a page is rounded up once however many shards serve it. */
function meter(shard: Shard, call: ReadCall, progress: Progress): ReadReply {
  const readUnits = readUnitsOf(progress.examinedBytes);
  shard.countReadUnits(readUnits - call.readUnits);
  return { progress, readUnits };
}
