import { type Int64, int64FromNumber, MAX_INT64, MIN_INT64, readInt64 } from '../../cql/bytes/int64.ts';
import type { Mutation } from '../../cql/rows/mutation.ts';
import { ALL_ROWS, CONTINUE, type PartitionKey, type StoredRow } from '../../cql/rows/source.ts';
import {
  copyOf,
  decodeBigint,
  decodeInt,
  decodeText,
  EMPTY,
  encodeBigint,
  encodeInt,
  encodeInt64,
  encodeText,
} from '../../cql/types/scalars.ts';
import type { BatchPart } from '../contract.ts';
import { HIDDEN_TABLES, type Shard } from '../shard/shard.ts';

// The hidden rows of logged batches. In both tables a partition's key is the batch id, under a token of the batch.
//   batchIntents:   a row for each part that is due to another shard, keyed by 0x01 and its 4-byte number.
//   appliedBatches: an empty row under the token of each part that has arrived.

const CELLS = { keyspaceId: 1, token: 2, timestamp: 3, writeUnits: 4, mutation: 5 } as const;

/** As long as a deletion is kept by default. A part that arrives again after that only rewrites its own results. */
const RECEIPT_TTL_SECONDS = 10 * 24 * 60 * 60;

export interface Intent {
  readonly keyspaceId: string;
  /** Where it is stored. The key is the batch id. */
  readonly partition: PartitionKey;
  readonly parts: readonly BatchPart[];
}

export function writeIntent(shard: Shard, mutation: Mutation, { partition, parts }: Intent): void {
  enter(shard, mutation, HIDDEN_TABLES.batchIntents, partition, 0);
  parts.forEach((part, index) => {
    mutation.row(Uint8Array.of(1, ...encodeInt(index)), null, true);
    mutation.cell(CELLS.keyspaceId, encodeText(part.keyspaceId));
    mutation.cell(CELLS.token, encodeInt64(part.token));
    mutation.cell(CELLS.timestamp, encodeBigint(part.timestamp));
    mutation.cell(CELLS.writeUnits, encodeInt(part.writeUnits));
    mutation.cell(CELLS.mutation, part.mutation);
  });
}

export function deleteIntent(shard: Shard, mutation: Mutation, { partition }: Intent): void {
  enter(shard, mutation, HIDDEN_TABLES.batchIntents, partition, 0);
  mutation.deletePartition();
}

export async function readIntents(shard: Shard): Promise<Intent[]> {
  const intents: Intent[] = [];
  let parts: BatchPart[] = [];
  const everything = { from: underToken(MIN_INT64, EMPTY), through: MAX_INT64 };
  await shard.scanHidden(HIDDEN_TABLES.batchIntents, everything, {
    beginPartition: (stored) => {
      const id = copyOf(stored.bytes, stored.keyStart, stored.keyEnd);
      parts = [];
      intents.push({ keyspaceId: shard.keyspace.id, partition: underToken(stored, id), parts });
      return ALL_ROWS;
    },
    row: (row) => {
      parts.push(readPart(row));
      return CONTINUE;
    },
    endPartition: () => {
      if (parts.length === 0) intents.pop();
      return CONTINUE;
    },
  });
  return intents;
}

export function writeReceipt(shard: Shard, mutation: Mutation, batchId: Uint8Array, { token }: BatchPart): void {
  enter(shard, mutation, HIDDEN_TABLES.appliedBatches, underToken(token, batchId), RECEIPT_TTL_SECONDS);
  mutation.row(EMPTY, null, true);
}

export async function hasReceipt(shard: Shard, batchId: Uint8Array, { token }: BatchPart): Promise<boolean> {
  let found = false;
  await shard.scanHidden(HIDDEN_TABLES.appliedBatches, [underToken(token, batchId)], {
    beginPartition: () => ALL_ROWS,
    row: () => {
      found = true;
      return CONTINUE;
    },
    endPartition: () => CONTINUE,
  });
  return found;
}

export function underToken({ high, low }: Int64, key: Uint8Array): PartitionKey {
  return { high, low, key };
}

function enter(shard: Shard, mutation: Mutation, tableId: number, partition: PartitionKey, ttlSeconds: number): void {
  mutation.stamp(int64FromNumber(shard.nextTimestamp()), Math.floor(shard.runtime.wallMs() / 1000), ttlSeconds);
  mutation.partition(tableId, partition);
}

function readPart(row: StoredRow): BatchPart {
  const cell = (columnId: number): Uint8Array => {
    if (!row.seekColumn(columnId)) throw new Error(`A batch intent lacks its cell ${columnId}`);
    return copyOf(row.bytes, row.valueStart, row.valueEnd);
  };
  return {
    keyspaceId: decodeText(cell(CELLS.keyspaceId)),
    token: readInt64(cell(CELLS.token), 0),
    timestamp: Number(decodeBigint(cell(CELLS.timestamp))),
    writeUnits: decodeInt(cell(CELLS.writeUnits)),
    mutation: cell(CELLS.mutation),
  };
}
