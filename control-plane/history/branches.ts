import { eq } from 'drizzle-orm';
import { type BranchCall, type PlacedKeyspace, StaleCall } from '../../compute/contract.ts';
import { CqlError } from '../../cql/errors.ts';
import { branchedSchema } from '../../cql/schema/branch.ts';
import { type Runtime, sleep } from '../../storage/runtime/runtime.ts';
import { uniqueId } from '../../storage/store/unique-id.ts';
import type { Directory } from '../catalog/directory.ts';
import { createdRows, placesOf, shardRows } from '../catalog/keyspace-rows.ts';
import type { CatalogRows, Commit } from '../catalog/rows.ts';
import type { BranchRequest, KeyspaceHistory } from '../contract.ts';
import type { IndexDatabase } from '../index/database.ts';
import { branches, shards } from '../index/tables.ts';
import { keyspaceAt } from './past-schemas.ts';
import { earliestMs, horizonsAsOfMs, keyspaceRowOf, ownHorizonMs } from './retention.ts';
import { findSource } from './sources.ts';

type BranchRow = typeof branches.$inferSelect;

/** A timer of 1 ms may fire within the same millisecond. */
const NEXT_MILLISECOND_MS = 2;

/**
 * A branch takes two entries. The first puts its shards on record and holds its source's horizon. Once the shards are
 * filled, the second makes it a keyspace. In between no client can see it, so giving it up is always safe.
 */
export class Branches {
  /** Those that this process is at work on, each with what its shards are filled as, once that is known. */
  readonly filling = new Map<string, PlacedKeyspace | undefined>();

  constructor(
    private readonly index: IndexDatabase,
    private readonly commit: Commit,
    private readonly directory: Directory,
    private readonly runtime: Runtime,
  ) {}

  async create(request: BranchRequest, fill: (call: BranchCall) => Promise<void>): Promise<PlacedKeyspace> {
    // While its millisecond lasts, more may happen at that time.
    if (request.atMs === Math.floor(this.runtime.wallMs())) await sleep(this.runtime, NEXT_MILLISECOND_MS);
    const id = uniqueId(this.runtime);
    this.filling.set(id, undefined);
    try {
      await this.commit((nowMs) => this.begun(id, request, nowMs));
      const call = this.callOf(this.rowOf(id) as BranchRow, request);
      this.filling.set(id, call.branch);
      await fill(call);
      await this.commit((nowMs) => this.finished(call.branch, nowMs));
      return call.branch;
    } catch (error) {
      // If the store refuses this too, the next advance of the horizons does it.
      if (this.rowOf(id) !== undefined) await this.commit(() => this.ended(id, 'abandoned')).catch(() => undefined);
      throw error;
    } finally {
      this.filling.delete(id);
    }
  }

  historyOf({ id }: PlacedKeyspace): KeyspaceHistory {
    const row = keyspaceRowOf(this.index, id);
    const branch = this.rowOf(id);
    return {
      createdAtMs: row.createdAtMs,
      earliestMs: earliestMs(this.index, row, this.runtime.wallMs()),
      origin: branch === undefined ? null : { keyspace: branch.sourceName, atMs: branch.atMs },
    };
  }

  private begun(id: string, request: BranchRequest, nowMs: number): CatalogRows {
    const { index, runtime } = this;
    const { tenant, name, atMs } = request;
    const source = findSource(index, request, nowMs);
    this.refuseTakenName(tenant, name);
    const origin = { sourceId: source.id, sourceName: request.source, atMs: atMs ?? nowMs };
    const heldHorizonMs = ownHorizonMs(source, horizonsAsOfMs(index));
    const places = this.shardsOf(source.id).map((place) => ({ ...place, id: uniqueId(runtime) }));
    return {
      branches: [{ id, tenant, ...origin, heldHorizonMs, state: 'filling' }],
      shards: shardRows({ id, shards: places }),
    };
  }

  private callOf({ id, sourceId }: BranchRow, { name, atMs }: BranchRequest): BranchCall {
    const { index } = this;
    const source =
      atMs === null ? this.directory.keyspaceById(sourceId) : keyspaceAt(index, keyspaceRowOf(index, sourceId), atMs);
    if (source === undefined) throw new StaleCall();
    const schema = branchedSchema(source.schema, name, this.runtime);
    return { source, branch: { ...source, id, schema, shards: this.shardsOf(id) }, atMs };
  }

  private finished(branch: PlacedKeyspace, nowMs: number): CatalogRows {
    const done = this.ended(branch.id, 'done');
    if (done === null) throw new CqlError('unavailable', 'Another process gave the branch up. Try again.');
    this.refuseTakenName(branch.tenant, branch.schema.name);
    return { ...createdRows(branch, nowMs), ...done };
  }

  private ended(id: string, state: 'done' | 'abandoned'): CatalogRows | null {
    const row = this.rowOf(id);
    return row?.state === 'filling' ? { branches: [{ ...row, state }] } : null;
  }

  private refuseTakenName(tenant: string, name: string): void {
    if (this.directory.tenant(tenant)?.keyspace(name) === undefined) return;
    throw new CqlError('already_exists', `Keyspace "${name}" exists already. Choose another name, or drop it first.`);
  }

  private rowOf(id: string): BranchRow | undefined {
    return this.index.select().from(branches).where(eq(branches.id, id)).get();
  }

  private shardsOf(keyspaceId: string): PlacedKeyspace['shards'] {
    return placesOf(this.index.select().from(shards).where(eq(shards.keyspaceId, keyspaceId)).all());
  }
}
