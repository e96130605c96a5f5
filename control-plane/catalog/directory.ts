import { and, eq, isNull, sql } from 'drizzle-orm';
import type { PlacedKeyspace } from '../../compute/contract.ts';
import type { TenantCatalog } from '../contract.ts';
import type { IndexDatabase } from '../index/database.ts';
import { keyspaces, schemaObjects, shards, tenants } from '../index/tables.ts';
import { assemble } from './keyspace-rows.ts';
import type { CatalogRows } from './rows.ts';

class LoadedTenant implements TenantCatalog {
  revision = 0;
  readonly byName = new Map<string, PlacedKeyspace>();

  keyspace(name: string): PlacedKeyspace | undefined {
    return this.byName.get(name);
  }

  keyspaces(): readonly PlacedKeyspace[] {
    return [...this.byName.values()];
  }
}

/** Tenants' keyspaces in memory. A tenant is loaded from the index when it is first asked for, and then kept current. */
export class Directory {
  private readonly loaded = new Map<string, LoadedTenant>();
  private readonly byId = new Map<string, PlacedKeyspace>();

  constructor(private readonly index: IndexDatabase) {}

  tenant(id: string): TenantCatalog | undefined {
    return this.loaded.get(id) ?? this.load(id);
  }

  keyspaceById(id: string): PlacedKeyspace | undefined {
    if (!this.byId.has(id)) {
      const row = this.index.select({ tenant: keyspaces.tenant }).from(keyspaces).where(eq(keyspaces.id, id)).get();
      if (row !== undefined) this.tenant(row.tenant);
    }
    return this.byId.get(id);
  }

  /** Follows an entry that the index has just taken. */
  apply(rows: CatalogRows): void {
    for (const row of rows.keyspaces ?? []) {
      const tenant = this.loaded.get(row.tenant);
      if (tenant === undefined) continue;
      if (row.droppedAtMs === null) {
        const own = ({ keyspaceId }: { keyspaceId: string }): boolean => keyspaceId === row.id;
        const parts = { schemaObjects: rows.schemaObjects?.filter(own), shards: rows.shards?.filter(own) };
        this.put(tenant, assemble(this.byId.get(row.id), row, parts));
      } else if (this.byId.delete(row.id)) {
        tenant.byName.delete(row.outline.name);
      }
      tenant.revision++;
    }
  }

  private load(id: string): LoadedTenant | undefined {
    const { index } = this;
    if (index.select().from(tenants).where(eq(tenants.id, id)).get() === undefined) return undefined;
    const keyspaceId = sql.placeholder('id');
    const objectsOf = index.select().from(schemaObjects).where(eq(schemaObjects.keyspaceId, keyspaceId)).prepare();
    const shardsOf = index.select().from(shards).where(eq(shards.keyspaceId, keyspaceId)).prepare();
    const live = index
      .select()
      .from(keyspaces)
      .where(and(eq(keyspaces.tenant, id), isNull(keyspaces.droppedAtMs)));

    const tenant = new LoadedTenant();
    for (const row of live.all()) {
      this.put(tenant, assemble(undefined, row, { schemaObjects: objectsOf.all(row), shards: shardsOf.all(row) }));
    }
    this.loaded.set(id, tenant);
    return tenant;
  }

  private put(tenant: LoadedTenant, keyspace: PlacedKeyspace): void {
    tenant.byName.set(keyspace.schema.name, keyspace);
    this.byId.set(keyspace.id, keyspace);
  }
}
