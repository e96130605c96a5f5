import type { Compute } from '../../compute/contract.ts';
import type { ControlPlane } from '../../control-plane/contract.ts';
import type { Environment } from '../../cql/plan/plan.ts';
import type { SchemaPlan } from '../../cql/plan/prepare.ts';
import { planSchemaChange, type SchemaChange, schemaChangeKeyspace } from '../../cql/schema/change.ts';
import type { SchemaEvent } from '../../cql/schema/model.ts';
import type { Result } from './contract.ts';
import { retryStale } from './retry.ts';
import type { TenantSchema } from './tenant-schema.ts';

/** Runs one tenant's schema changes, and tells its listeners. */
export class SchemaChanges {
  private readonly listeners = new Set<(event: SchemaEvent) => void>();
  /**
   * The last change queued for each keyspace. The catalog alone keeps changes correct; the queue spares them from
   * overtaking each other, and makes IF NOT EXISTS wait for an index that is still being built.
   */
  private readonly queues = new Map<string, Promise<Result>>();

  constructor(
    private readonly schema: TenantSchema,
    private readonly controlPlane: ControlPlane,
    private readonly compute: Compute,
    private readonly environment: Environment,
  ) {}

  subscribe(listener: (event: SchemaEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async run(plan: SchemaPlan): Promise<Result> {
    const name = schemaChangeKeyspace(plan.statement, plan.keyspace);
    const start = (): Promise<Result> => this.change(plan);
    const result = this.queues.get(name)?.then(start, start) ?? start();
    this.queues.set(name, result);
    try {
      return await result;
    } finally {
      if (this.queues.get(name) === result) this.queues.delete(name);
    }
  }

  private async change(plan: SchemaPlan): Promise<Result> {
    // A refusal and "nothing to do" write no entry, so only this makes them true of the newest schema.
    await this.controlPlane.refresh();
    const { change, finish } = await retryStale(this.controlPlane, () => this.commit(plan));
    await finish?.();
    const { events, warnings } = change;
    for (const event of events) for (const listener of this.listeners) listener(event);
    return events.length === 0
      ? { kind: 'void', warnings, readUnits: 0, writeUnits: 0 }
      : { kind: 'schema', event: events[0], warnings, readUnits: 0, writeUnits: 0 };
  }

  /** `finish` takes the change to the shards. It stays out of the retry, which would commit the change twice. */
  private async commit(plan: SchemaPlan): Promise<{ change: SchemaChange; finish?: () => Promise<void> }> {
    const { schema, controlPlane, compute } = this;
    const change = planSchemaChange(plan.statement, { schema, keyspace: plan.keyspace }, this.environment);
    const current = schema.catalog.keyspace(change.keyspaceName);
    if (change.keyspace !== null) {
      const placed = await controlPlane.putKeyspace(schema.tenant, current, change.keyspace);
      return { change, finish: () => compute.schemaChanged(placed) };
    }
    if (change.outcome === 'dropped' && current !== undefined) {
      await controlPlane.dropKeyspace(current);
      return { change, finish: () => compute.keyspaceDropped(current) };
    }
    return { change };
  }
}
