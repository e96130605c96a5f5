import { compareInt64, type Int64 } from '../../cql/bytes/int64.ts';
import { CqlError } from '../../cql/errors.ts';
import type { Eventually } from '../../cql/eventually.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import type { BatchPart } from '../contract.ts';
import type { Shard, ShardMutation, Shards } from '../shard/shard.ts';
import { raiseClock } from './clock.ts';
import {
  deleteIntent,
  hasReceipt,
  type Intent,
  readIntents,
  underToken,
  writeIntent,
  writeReceipt,
} from './intent-rows.ts';
import { groupByOwner } from './owners.ts';
import type { TokenLocks } from './token-locks.ts';

const BATCH_ID_BYTES = 16;
const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 5000;

/**
 * Batches that span shards and must be all or nothing. The commit point is one log record of one shard, with that
 * shard's own parts and an intent that holds the rest. From then on the intent is rolled forward until it is deleted:
 * at once, again after any failure, and by whoever opens the shard after a crash.
 */
export class LoggedBatches {
  private readonly cancelRetries = new Set<() => void>();
  private readonly unfinished = new Set<Intent>();
  private closed = false;

  constructor(
    private readonly shards: Shards,
    private readonly locks: TokenLocks,
    private readonly onError: (error: unknown) => void,
  ) {}

  async commit(shard: Shard, parts: readonly BatchPart[]): Promise<void> {
    if (this.closed) throw new CqlError('unavailable', 'The database is shutting down. Try again once it is back.');
    const own = parts.filter((part) => owns(shard, part));
    const batchId = new Uint8Array(BATCH_ID_BYTES);
    shard.runtime.fillRandom(batchId);
    const intent: Intent = {
      keyspaceId: shard.keyspace.id,
      partition: underToken(own[0].token, batchId),
      parts: parts.filter((part) => !owns(shard, part)),
    };
    this.unfinished.add(intent);
    try {
      await this.locks.run(shard, own, tokenOf, () => {
        const mutation = shard.mutation();
        writeIntent(shard, mutation, intent);
        return applyParts(shard, mutation, own);
      });
      await shard.durable();
    } catch (error) {
      // If it was stored after all, the takeover of that shard finds it.
      this.unfinished.delete(intent);
      throw error;
    }
    try {
      await this.rollForward(intent);
      this.unfinished.delete(intent);
    } catch (cause) {
      this.retry(shard.runtime, intent, FIRST_RETRY_MS, cause);
      const message = 'The batch is committed, but a shard has yet to apply its part. It will; do not send it again.';
      throw new CqlError('write_timeout', message, { cause });
    }
  }

  async finishIntents(shard: Shard): Promise<void> {
    const intents = await readIntents(shard);
    if (intents.length === 0) return;
    await shard.durable();
    await Promise.all(intents.map((intent) => this.keepRolling(shard.runtime, intent, FIRST_RETRY_MS)));
  }

  async inheritIntents(shard: Shard, sourceId: string): Promise<void> {
    for (const intent of await readIntents(shard)) {
      const parts = intent.parts
        .filter(({ keyspaceId }) => keyspaceId === sourceId)
        .map((part) => ({ ...part, keyspaceId: intent.keyspaceId, writeUnits: 0 }));
      await this.rollForward({ ...intent, parts });
    }
    await shard.durable();
  }

  /** Says whether every batch that it knows of is whole. */
  close(): boolean {
    this.closed = true;
    for (const cancel of this.cancelRetries) cancel();
    this.cancelRetries.clear();
    return this.unfinished.size === 0;
  }

  private async rollForward(intent: Intent): Promise<void> {
    const batchId = intent.partition.key;
    const partsIn = (id: string): BatchPart[] => intent.parts.filter(({ keyspaceId }) => keyspaceId === id);
    const others = new Set(intent.parts.map(({ keyspaceId }) => keyspaceId));
    others.delete(intent.keyspaceId);
    const owners = await groupByOwner(this.shards, partsIn(intent.keyspaceId), (part) => part);
    await Promise.all([
      ...[...owners].map(([owner, parts]) => this.deliver(owner, batchId, parts)),
      ...[...others].map((id) => this.handOver(batchId, partsIn(id))),
    ]);
    const holder = await this.shards.owner(intent.keyspaceId, intent.partition);
    if (!holder) return;
    // Nobody waits for the deletion to be durable: if it is lost, the receipts make the next attempt do nothing.
    const mutation = holder.mutation();
    deleteIntent(holder, mutation, intent);
    await holder.apply(mutation, 0);
  }

  /** Another keyspace takes its parts by way of an intent of its own, so that a branch of it alone can finish them. */
  private async handOver(batchId: Uint8Array, parts: readonly BatchPart[]): Promise<void> {
    const [{ keyspaceId, token }] = parts;
    const shard = await this.shards.owner(keyspaceId, token);
    if (!shard) return;
    const own = parts.filter((part) => owns(shard, part));
    if (own.length === parts.length) return this.deliver(shard, batchId, own);
    const rest = {
      keyspaceId,
      partition: underToken(token, batchId),
      parts: parts.filter((part) => !owns(shard, part)),
    };
    await this.deliver(shard, batchId, own, rest);
    await this.rollForward(rest);
  }

  private async deliver(shard: Shard, batchId: Uint8Array, parts: readonly BatchPart[], rest?: Intent): Promise<void> {
    await this.locks.run(shard, parts, tokenOf, async () => {
      const due: BatchPart[] = [];
      for (const part of parts) if (!(await hasReceipt(shard, batchId, part))) due.push(part);
      if (due.length === 0) return;
      const mutation = shard.mutation();
      if (rest) writeIntent(shard, mutation, rest);
      for (const part of due) writeReceipt(shard, mutation, batchId, part);
      await applyParts(shard, mutation, due);
    });
    await shard.durable();
  }

  private keepRolling(runtime: Runtime, intent: Intent, retryMs: number): Promise<void> {
    this.unfinished.add(intent);
    return this.rollForward(intent).then(
      () => void this.unfinished.delete(intent),
      (cause) => this.retry(runtime, intent, retryMs, cause),
    );
  }

  private retry(runtime: Runtime, intent: Intent, delayMs: number, cause: unknown): void {
    if (this.closed) return;
    if (delayMs === LONGEST_RETRY_MS)
      this.onError(new Error('A logged batch keeps failing to reach a shard', { cause }));
    const cancel = runtime.after(delayMs, () => {
      this.cancelRetries.delete(cancel);
      void this.keepRolling(runtime, intent, Math.min(2 * delayMs, LONGEST_RETRY_MS));
    });
    this.cancelRetries.add(cancel);
  }
}

function applyParts(shard: Shard, mutation: ShardMutation, parts: readonly BatchPart[]): Eventually<void> {
  let writeUnits = 0;
  for (const part of parts) {
    raiseClock(shard, part.timestamp);
    mutation.append(part.mutation);
    writeUnits += part.writeUnits;
  }
  return shard.apply(mutation, writeUnits);
}

function owns({ keyspace, place }: Shard, { keyspaceId, token }: BatchPart): boolean {
  if (keyspaceId !== keyspace.id) return false;
  return compareInt64(token, place.firstToken) >= 0 && compareInt64(token, place.lastToken) <= 0;
}

function tokenOf({ token }: BatchPart): Int64 {
  return token;
}
