import type { Compute, PlacedKeyspace } from '../../compute/contract.ts';
import type { Environment, PlanContext } from '../../cql/plan/plan.ts';
import { type Plan, planStatement, statementId } from '../../cql/plan/prepare.ts';
import type { Keyspace, Schema } from '../../cql/schema/model.ts';
import type { Prepared, Route } from './contract.ts';
import type { TenantSchema } from './tenant-schema.ts';

export class KeyspaceRoute implements Route {
  constructor(
    readonly compute: Compute,
    readonly environment: Environment,
    readonly keyspaces: readonly PlacedKeyspace[],
  ) {}

  keyspace(name: string): PlacedKeyspace {
    for (const keyspace of this.keyspaces) if (keyspace.schema.name === name) return keyspace;
    throw new Error(`A plan runs on keyspace ${name}, which it never looked up`);
  }
}

/** Notes what planning looks at, which is all that the plan depends on. */
class RecordingContext implements PlanContext {
  readonly schema: RecordingSchema;
  usedKeyspace: string | null = null;

  constructor(
    schema: TenantSchema,
    private readonly current: string | null,
  ) {
    this.schema = new RecordingSchema(schema);
  }

  get keyspace(): string | null {
    this.usedKeyspace = this.current;
    return this.current;
  }
}

class RecordingSchema implements Schema {
  readonly used: PlacedKeyspace[] = [];

  constructor(private readonly schema: TenantSchema) {}

  keyspace(name: string): Keyspace | undefined {
    const placed = this.schema.catalog.keyspace(name);
    if (placed === undefined) return this.schema.keyspace(name);
    if (!this.used.includes(placed)) this.used.push(placed);
    return placed.schema;
  }

  keyspaces(): readonly Keyspace[] {
    return this.schema.keyspaces();
  }
}

export interface RunnableStatement extends Prepared {
  readonly plan: Plan;
  readonly route: KeyspaceRoute;
  readonly schema: TenantSchema;
  /** Null if every name has its keyspace. Then the id is the same after any USE, which drivers rely on. */
  readonly keyspace: string | null;
  /** If the plan is shared with statements of the same shape: this one's values for it. */
  readonly literals: readonly Uint8Array[] | null;
  isCurrent(): boolean;
}

/** A guess at the memory of a plan. */
export function planBytesOf(cql: string): number {
  return 4096 + 16 * cql.length;
}

/** A statement with its plan and the keyspaces that it was planned with. A newer schema takes a new one. */
export class PlannedStatement implements RunnableStatement {
  readonly plan: Plan;
  readonly route: KeyspaceRoute;
  readonly keyspace: string | null;
  readonly literals = null;
  private checkedRevision: number;
  private knownId: Uint8Array | null = null;

  constructor(
    readonly schema: TenantSchema,
    readonly cql: string,
    keyspace: string | null,
    compute: Compute,
    environment: Environment,
  ) {
    const context = new RecordingContext(schema, keyspace);
    this.plan = planStatement(cql, context);
    this.route = new KeyspaceRoute(compute, environment, context.schema.used);
    this.keyspace = context.usedKeyspace;
    this.checkedRevision = schema.catalog.revision;
  }

  /** Most statements are never prepared, and need no hash. */
  get id(): Uint8Array {
    this.knownId ??= statementId(this.schema.tenant, this.keyspace, this.cql);
    return this.knownId;
  }

  isCurrent(): boolean {
    return this.checkedRevision === this.schema.catalog.revision || this.recheck();
  }

  private recheck(): boolean {
    const { catalog } = this.schema;
    if (this.route.keyspaces.some((placed) => catalog.keyspace(placed.schema.name) !== placed)) return false;
    this.checkedRevision = catalog.revision;
    return true;
  }
}
