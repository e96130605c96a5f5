import type { JWK } from 'jose';
import {
  type BranchCall,
  DEFAULT_SETTINGS,
  type KeyspaceSettings,
  type NodeCatalog,
  type PlacedKeyspace,
  type ShardPlace,
  StaleCall,
} from '../compute/contract.ts';
import { CqlError } from '../cql/errors.ts';
import type { Keyspace } from '../cql/schema/model.ts';
import type { Runtime } from '../storage/runtime/runtime.ts';
import { StorageError } from '../storage/store/errors.ts';
import type { Storage } from '../storage/store/open-store.ts';
import { uniqueId } from '../storage/store/unique-id.ts';
import {
  type DevelopmentTokens,
  developmentTokens,
  ensureDevelopmentStore,
  refuseOccupiedStore,
} from './catalog/development.ts';
import { Directory } from './catalog/directory.ts';
import { changedRows, createdRows, droppedRows, evenShards } from './catalog/keyspace-rows.ts';
import { Membership } from './catalog/membership.ts';
import { CATALOG_TABLES, type CatalogJournal, type CatalogRows, type Commit } from './catalog/rows.ts';
import { Tokens, tokenRow } from './catalog/tokens.ts';
import { CollectionSchedule } from './collection/schedule.ts';
import type {
  BranchRequest,
  ControlPlane,
  IssuedToken,
  KeyspaceHistory,
  TenantCatalog,
  TokenRecord,
  UsageReport,
} from './contract.ts';
import { Branches } from './history/branches.ts';
import { Horizons } from './history/horizons.ts';
import { earliestMs, keyspaceRowOf } from './history/retention.ts';
import { shedHistory } from './history/shed.ts';
import { createIndex, type IndexDatabase } from './index/database.ts';
import { IndexedJournal } from './index/indexed-journal.ts';
import { Meter, USAGE_TABLES } from './usage/meter.ts';

export interface ControlPlaneOptions {
  readonly storage: Storage;
  readonly runtime: Runtime;
  /** Where the SQLite file goes. */
  readonly indexPath: string;
  /** The node in this process. */
  readonly nodeId: string;
  /** Of a new keyspace. */
  readonly shards: number;
  readonly onError: (error: unknown) => void;
}

type TakeOver = (keyspace: PlacedKeyspace, place: ShardPlace) => void;

/** The control plane of a development store, in the same process as its one node. */
export class LocalControlPlane implements ControlPlane, NodeCatalog {
  readonly horizons: Horizons;
  private readonly directory: Directory;
  private readonly branches: Branches;
  private readonly tokens: Tokens;
  private readonly membership: Membership;
  private readonly meter: Meter;
  private readonly collection: CollectionSchedule;
  private takeOver: TakeOver | undefined = undefined;

  private constructor(
    private readonly options: ControlPlaneOptions,
    private readonly index: IndexDatabase,
    private readonly catalog: CatalogJournal,
    private readonly usageJournal: IndexedJournal<typeof USAGE_TABLES>,
  ) {
    this.directory = new Directory(index);
    catalog.onEntry((rows) => this.directory.apply(rows));
    this.tokens = new Tokens(index);
    this.membership = new Membership(options.nodeId, catalog, index, options.storage.sealer);
    const commit: Commit = (decide) => this.commit(decide);
    this.branches = new Branches(index, commit, this.directory, options.runtime);
    this.horizons = new Horizons(index, commit, (id) => this.branches.filling.has(id));
    this.meter = new Meter(usageJournal, index, options.runtime, options.onError);
    const { storage, runtime, onError } = options;
    const logs = () => this.membership.logs();
    this.collection = new CollectionSchedule({
      objects: storage.objects,
      runtime,
      horizons: this.horizons,
      logs,
      onAbandoned: (keyspaceId, shardId) => {
        const keyspace = this.directory.keyspaceById(keyspaceId);
        const place = keyspace?.shards.find(({ id }) => id === shardId);
        if (keyspace !== undefined && place !== undefined) this.takeOver?.(keyspace, place);
      },
      onError,
    });
    catalog.onEntry(({ keyspaces = [], branches = [] }) => {
      for (const { retentionSeconds } of keyspaces) this.collection.changed(retentionSeconds);
      if (branches.length > 0) this.collection.changed(0);
    });
  }

  /** Reads the store, and sets it up if it is empty. A process that runs on it is not disturbed until `join`. */
  static async open(options: ControlPlaneOptions): Promise<LocalControlPlane> {
    const { storage, runtime, indexPath } = options;
    await refuseOccupiedStore(storage.objects);
    const index = createIndex(indexPath);
    try {
      const place = { objects: storage.objects, runtime, index };
      const [catalog, usage] = await Promise.all([
        IndexedJournal.open(place, 'catalog', CATALOG_TABLES, shedHistory),
        IndexedJournal.open(place, 'usage', USAGE_TABLES),
      ]);
      await ensureDevelopmentStore(catalog, index, runtime);
      return new LocalControlPlane(options, index, catalog, usage);
    } catch (error) {
      index.$client.close();
      throw error;
    }
  }

  /**
   * Takes the place of every earlier node. Claims of shards wait for it. `takeOver` is called for the shards that a
   * crash left behind and no request has asked for.
   */
  async join(takeOver?: TakeOver): Promise<void> {
    this.takeOver = takeOver;
    await this.membership.join();
    this.collection.start();
  }

  /** Resolves when a later node turns out to have joined. From then on every change is refused. */
  get superseded(): Promise<void> {
    return this.membership.superseded;
  }

  developmentTokens(): Promise<DevelopmentTokens> {
    return developmentTokens(this.catalog, this.tokens);
  }

  /** Appends the last usage. */
  async close(): Promise<void> {
    try {
      await this.collection.close();
      await this.meter.close();
    } finally {
      this.index.$client.close();
    }
  }

  tenant(id: string): TenantCatalog | undefined {
    return this.directory.tenant(id);
  }

  keyspaceById(id: string): PlacedKeyspace | undefined {
    return this.directory.keyspaceById(id) ?? this.branches.filling.get(id);
  }

  keyspacesOf(tenant: string): readonly PlacedKeyspace[] {
    return this.tenant(tenant)?.keyspaces() ?? [];
  }

  token(id: string): TokenRecord | undefined {
    return this.tokens.record(id);
  }

  publicKey(id: string): JWK | undefined {
    return this.tokens.publicKey(id);
  }

  async refresh(): Promise<void> {
    await this.forClients(this.catalog.refresh());
    this.membership.refuseIfSuperseded();
  }

  async putKeyspace(tenant: string, current: PlacedKeyspace | undefined, schema: Keyspace): Promise<PlacedKeyspace> {
    if (current !== undefined) return this.replace(current, { ...current, schema });
    const newId = (): string => uniqueId(this.options.runtime);
    const next = { ...DEFAULT_SETTINGS, tenant, id: newId(), schema, shards: evenShards(this.options.shards, newId) };
    await this.commit((nowMs) => {
      this.requireNewest(tenant, schema.name, undefined);
      return createdRows(next, nowMs);
    });
    return this.keyspaceById(next.id) ?? next;
  }

  changeSettings(current: PlacedKeyspace, settings: KeyspaceSettings): Promise<PlacedKeyspace> {
    // With a new version, no call that was planned earlier can bring the old settings back to a shard.
    const schema = { ...current.schema, version: current.schema.version + 1 };
    return this.replace(current, { ...current, ...settings, schema });
  }

  dropKeyspace(current: PlacedKeyspace): Promise<void> {
    return this.commit((nowMs) => {
      this.requireNewest(current.tenant, current.schema.name, current);
      return droppedRows(keyspaceRowOf(this.index, current.id), nowMs);
    });
  }

  createBranch(request: BranchRequest, fill: (call: BranchCall) => Promise<void>): Promise<PlacedKeyspace> {
    return this.branches.create(request, fill);
  }

  historyOf(keyspace: PlacedKeyspace): KeyspaceHistory {
    return this.branches.historyOf(keyspace);
  }

  createTenant(id: string): Promise<void> {
    return this.commit((createdAtMs) => {
      if (this.tenant(id) === undefined) return { tenants: [{ id, createdAtMs }] };
      throw new CqlError('already_exists', `The tenant "${id}" exists already. Choose another id.`);
    });
  }

  async issueToken(tenant: string, role: string, lifetimeSeconds: number): Promise<IssuedToken> {
    const { runtime } = this.options;
    const row = tokenRow({ id: uniqueId(runtime), tenant, role }, runtime.wallMs(), lifetimeSeconds);
    await this.commit(() => ({ tokens: [row] }));
    return this.tokens.sign(row);
  }

  async usage(tenant: string, fromMs: number, toMs: number): Promise<UsageReport> {
    await this.forClients(this.usageJournal.refresh());
    return this.meter.report(tenant, this.keyspacesOf(tenant), fromMs, toMs);
  }

  async confirmNode(): Promise<void> {
    await this.membership.joined;
    await this.refresh();
  }

  registerLog(logId: string): Promise<void> {
    return this.forClients(this.membership.registerLog(logId));
  }

  countUsage(keyspace: PlacedKeyspace, readUnits: number, writeUnits: number): void {
    this.meter.count(keyspace, readUnits, writeUnits);
  }

  reportStoredBytes(keyspace: PlacedKeyspace, shard: ShardPlace, storedBytes: number): void {
    this.meter.setStoredBytes(keyspace, shard, storedBytes);
    this.collection.changed(keyspace.retentionSeconds);
  }

  private async replace(current: PlacedKeyspace, next: PlacedKeyspace): Promise<PlacedKeyspace> {
    await this.commit((nowMs) => {
      this.requireNewest(current.tenant, current.schema.name, current);
      const row = keyspaceRowOf(this.index, current.id);
      const keepsRetention = next.retentionSeconds === current.retentionSeconds;
      const keptFromMs = keepsRetention ? row.keptFromMs : earliestMs(this.index, row, nowMs);
      return changedRows({ ...row, keptFromMs }, current, next, nowMs);
    });
    return this.keyspaceById(next.id) ?? next;
  }

  private requireNewest(tenant: string, name: string, current: PlacedKeyspace | undefined): void {
    if (this.tenant(tenant)?.keyspace(name) !== current) throw new StaleCall(`Keyspace ${name} has changed`);
  }

  private commit(decide: (nowMs: number) => CatalogRows | null): Promise<void> {
    return this.forClients(
      this.catalog.commit((nowMs) => {
        this.membership.refuseIfSuperseded();
        return decide(nowMs);
      }),
    );
  }

  /** The operator gets the store's own words, with their paths; a client gets what to do next. */
  private async forClients(work: Promise<void>): Promise<void> {
    try {
      await work;
    } catch (error) {
      if (!(error instanceof StorageError)) throw error;
      this.options.onError(error);
      throw error.kind === 'outcome_unknown'
        ? new CqlError('write_timeout', 'The store did not confirm the change. Check whether it was made.')
        : new CqlError('unavailable', 'The catalog cannot be read from the store, so nothing was done. Try again.');
    }
  }
}
