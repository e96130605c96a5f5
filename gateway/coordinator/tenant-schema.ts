import type { TenantCatalog } from '../../control-plane/contract.ts';
import type { Keyspace, Schema } from '../../cql/schema/model.ts';
import { SYSTEM_KEYSPACES } from '../../cql/system/keyspaces.ts';

const systemKeyspaces = new Map(SYSTEM_KEYSPACES.map((keyspace) => [keyspace.name, keyspace]));

/** What a tenant sees now: its own keyspaces and the system's. */
export class TenantSchema implements Schema {
  constructor(
    readonly tenant: string,
    readonly catalog: TenantCatalog,
  ) {}

  keyspace(name: string): Keyspace | undefined {
    return this.catalog.keyspace(name)?.schema ?? systemKeyspaces.get(name);
  }

  keyspaces(): readonly Keyspace[] {
    return [...SYSTEM_KEYSPACES, ...this.catalog.keyspaces().map(({ schema }) => schema)];
  }
}
