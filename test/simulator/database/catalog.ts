import { DEFAULT_SETTINGS, type PlacedKeyspace, type StorageTier } from '../../../compute/contract.ts';
import { evenShards } from '../../../control-plane/catalog/keyspace-rows.ts';
import { CqlError } from '../../../cql/errors.ts';
import type { Keyspace } from '../../../cql/schema/model.ts';
import type { LogRoot, ShardRoot } from '../../../storage/collection/roots.ts';
import type { Process } from '../world/process.ts';

const TENANT = 'tenant';
export const FIRST_KEYSPACE = 'main';

/** Stands in for the control plane, whose SQLite would cost more than all the rest. Each change is durable at once. */
export class Catalog {
  readonly keyspaces = new Map<string, PlacedKeyspace>();
  private readonly logs = new Map<string, { readonly owner: Process; sealed: boolean }>();
  private newest: Process | undefined = undefined;
  private horizonMs = 0;
  /** Branches that are unfinished, each with the process that is at work on it. */
  private readonly filling = new Map<PlacedKeyspace, Process>();
  /** Keyspaces that were dropped, and branches that were given up. */
  private readonly gone = new Set<PlacedKeyspace>();

  /** If `isExclusive`, a node that joins takes the place of all before it. If not, any node may claim any shard. */
  constructor(
    schema: Keyspace,
    shardCount: number,
    readonly isExclusive: boolean,
  ) {
    let shardNumber = 0;
    const shards = evenShards(shardCount, () => `${FIRST_KEYSPACE}.${shardNumber++}`);
    this.keyspaces.set(FIRST_KEYSPACE, { ...DEFAULT_SETTINGS, tenant: TENANT, id: FIRST_KEYSPACE, schema, shards });
  }

  /** Gives the logs that the node must seal. */
  join(process: Process): string[] {
    if (process.isAlive) this.newest = process;
    const mustSeal = (owner: Process): boolean => this.isExclusive || !owner.isAlive;
    return [...this.logs].filter(([, { owner, sealed }]) => !sealed && mustSeal(owner)).map(([id]) => id);
  }

  isSuperseded(process: Process): boolean {
    return this.isExclusive && process !== this.newest;
  }

  /** False if the node was superseded. */
  registerLog(owner: Process, id: string): boolean {
    if (this.isSuperseded(owner)) return false;
    if (!this.logs.has(id)) this.logs.set(id, { owner, sealed: false });
    return true;
  }

  noteSealed(ids: readonly string[]): void {
    for (const [id, log] of this.logs) log.sealed ||= ids.includes(id);
  }

  logRoots(): LogRoot[] {
    return [...this.logs].map(([id, { sealed }]) => ({ id, sealed }));
  }

  /** A branch that is being filled is known only to the process that fills it. */
  keyspaceById(process: Process, id: string): PlacedKeyspace | undefined {
    return this.keyspaces.get(id) ?? [...this.filling].find(([branch, by]) => branch.id === id && by === process)?.[0];
  }

  /** Gives up the branches of other processes. Any that is left holds the horizon. */
  advance(process: Process, horizonMs: number): ShardRoot[] {
    for (const [branch, by] of this.filling) if (by !== process) this.abandonBranch(branch);
    if (this.filling.size === 0) this.horizonMs = Math.max(this.horizonMs, horizonMs);
    const rootsOf = (keyspaces: Iterable<PlacedKeyspace>, keptFromMs: number | null): ShardRoot[] =>
      [...keyspaces].flatMap(({ shards }) =>
        shards.map(({ id }) => ({ tenant: TENANT, shardId: id, horizonMs: keptFromMs })),
      );
    return [
      ...rootsOf([...this.keyspaces.values(), ...this.filling.keys()], this.horizonMs),
      ...rootsOf(this.gone, null),
    ];
  }

  /** False if the source is not kept as of that time. */
  beginBranch(process: Process, sourceId: string, branch: PlacedKeyspace, atMs: number | null): boolean {
    if (!this.keyspaces.has(sourceId) || (atMs !== null && atMs < this.horizonMs)) return false;
    this.filling.set(branch, process);
    return true;
  }

  /** False if it was given up. */
  finishBranch(branch: PlacedKeyspace): boolean {
    if (!this.filling.delete(branch)) return false;
    this.keyspaces.set(branch.id, branch);
    return true;
  }

  abandonBranch(branch: PlacedKeyspace): void {
    if (this.filling.delete(branch)) this.gone.add(branch);
  }

  /** With no retention, so not while a branch may be reading from it. */
  drop(keyspace: PlacedKeyspace): boolean {
    if (this.filling.size > 0 || !this.keyspaces.delete(keyspace.id)) return false;
    this.gone.add(keyspace);
    return true;
  }

  setTier(current: PlacedKeyspace, storageTier: StorageTier): PlacedKeyspace {
    const keyspace = { ...current, storageTier };
    this.keyspaces.set(keyspace.id, keyspace);
    return keyspace;
  }
}

export function superseded(): CqlError {
  return new CqlError('unavailable', 'Another process has taken over');
}
