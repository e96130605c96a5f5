import type { PlacedKeyspace } from '../../compute/contract.ts';
import type { BranchRequest } from '../../control-plane/contract.ts';
import type { SchemaPlan } from '../../cql/plan/prepare.ts';
import { creationEvents } from '../../cql/schema/branch.ts';
import {
  checkKeyspaceName,
  planSchemaChange,
  type SchemaChange,
  schemaChangeKeyspace,
} from '../../cql/schema/change.ts';
import type { SchemaEvent } from '../../cql/schema/model.ts';
import type { Result } from './contract.ts';
import { retryStale } from './retry.ts';
import type { Surroundings } from './surroundings.ts';
import type { TenantSchema } from './tenant-schema.ts';

/**
 * Dropping a column hides its cells up to the end of that millisecond, which must be over before the client can add it
 * again and write. A timer of 1 ms may fire within it.
 */
const NEXT_MILLISECOND_MS = 2;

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
    private readonly surroundings: Surroundings,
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

  async branch(request: BranchRequest): Promise<PlacedKeyspace> {
    const { controlPlane, compute } = this.surroundings;
    checkKeyspaceName(request.name, true);
    const create = (): Promise<PlacedKeyspace> =>
      controlPlane.createBranch(request, (call) => compute.fillBranch(call));
    const branch = await retryStale(controlPlane, create);
    this.announce(creationEvents(branch.schema));
    return branch;
  }

  private announce(events: readonly SchemaEvent[]): void {
    for (const event of events) for (const listener of this.listeners) listener(event);
  }

  private async change(plan: SchemaPlan): Promise<Result> {
    const { controlPlane, environment } = this.surroundings;
    // A refusal and "nothing to do" write no entry, so only this makes them true of the newest schema.
    await controlPlane.refresh();
    const { change, finish } = await retryStale(controlPlane, () => this.commit(plan));
    const { events, warnings } = change;
    try {
      await finish?.();
    } finally {
      // The catalog has the change, even if a shard could not follow it yet.
      this.announce(events);
    }
    if (plan.statement.kind === 'alter_table') {
      await new Promise<void>((resolve) => environment.after(NEXT_MILLISECOND_MS, resolve));
    }
    return events.length === 0
      ? { kind: 'void', warnings, readUnits: 0, writeUnits: 0 }
      : { kind: 'schema', event: events[0], warnings, readUnits: 0, writeUnits: 0 };
  }

  /** `finish` takes the change to the shards. It stays out of the retry, which would commit the change twice. */
  private async commit(plan: SchemaPlan): Promise<{ change: SchemaChange; finish?: () => Promise<void> }> {
    const { schema } = this;
    const { controlPlane, compute, environment, datacenter } = this.surroundings;
    const change = planSchemaChange(plan.statement, { schema, keyspace: plan.keyspace }, environment, datacenter);
    const current = schema.catalog.keyspace(change.keyspaceName);
    if (change.keyspace !== null) {
      const placed = await controlPlane.putKeyspace(schema.tenant, current, change.keyspace);
      return { change, finish: () => compute.schemaChanged(placed, current) };
    }
    if (change.outcome === 'dropped' && current !== undefined) {
      await controlPlane.dropKeyspace(current);
      return { change, finish: () => compute.keyspaceDropped(current) };
    }
    return { change };
  }
}
