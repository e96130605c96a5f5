import { type PlacedKeyspace, StaleCall } from '../../compute/contract.ts';
import type { BranchRequest } from '../../control-plane/contract.ts';
import { CqlError, invalid } from '../../cql/errors.ts';
import { andThen, type Eventually } from '../../cql/eventually.ts';
import type { SchemaEvent } from '../../cql/schema/model.ts';
import type { BoundValue } from '../../cql/types/type.ts';
import type { BatchEntry, BatchType, Brancher, Coordinator, QueryOptions, Result, Session } from './contract.ts';
import { KeyspaceRoute, type RunnableStatement } from './planned-statement.ts';
import { runSelect } from './read/select.ts';
import { retryStale } from './retry.ts';
import { SchemaChanges } from './schema-changes.ts';
import { StatementCache } from './statement-cache.ts';
import type { Surroundings } from './surroundings.ts';
import { SystemTables } from './system-tables.ts';
import { TenantSchema } from './tenant-schema.ts';
import { runBatch, runBatchOf, runWrite } from './write/write.ts';

/** All that the coordinator keeps for a tenant. Nothing is shared between two. */
interface Tenant {
  readonly schema: TenantSchema;
  readonly statements: StatementCache;
  readonly changes: SchemaChanges;
  readonly system: SystemTables;
}

interface PlannedEntry extends BatchEntry {
  readonly prepared: RunnableStatement;
}

/** Finds each statement's plan and hands it to the part that runs its kind. */
export class StatementCoordinator implements Coordinator, Brancher {
  private readonly tenants = new Map<string, Tenant>();

  constructor(private readonly surroundings: Surroundings) {}

  plan(session: Session, cql: string, keyspace: string | null): Eventually<RunnableStatement> {
    const { statements } = this.tenant(session.tenant);
    return this.withKnownNames(() => statements.plan(cql, keyspace));
  }

  prepare(session: Session, cql: string, keyspace: string | null): Eventually<RunnableStatement> {
    const { statements } = this.tenant(session.tenant);
    return this.withKnownNames(() => statements.prepare(cql, keyspace));
  }

  find(session: Session, bytes: DataView, offset: number): RunnableStatement {
    return this.tenant(session.tenant).statements.find(bytes, offset);
  }

  execute(session: Session, prepared: RunnableStatement, options: QueryOptions): Eventually<Result> {
    try {
      const result = this.run(session, prepared, options);
      if (!(result instanceof Promise)) return result;
      return result.catch((error) => this.retry(error, () => this.run(session, prepared, options)));
    } catch (error) {
      return this.retry(error, () => this.run(session, prepared, options));
    }
  }

  batch(session: Session, type: BatchType, entries: readonly PlannedEntry[], options: QueryOptions): Promise<Result> {
    return retryStale(this.surroundings.controlPlane, () => {
      const current = entries.map((entry) => {
        const prepared = this.current(session, entry.prepared);
        return { prepared, values: valuesFor(prepared, entry.values) };
      });
      return runBatchOf(this.routeOf(current), type, current, options);
    });
  }

  branch(request: BranchRequest): Promise<PlacedKeyspace> {
    return this.tenant(request.tenant).changes.branch(request);
  }

  onSchemaEvent(tenant: string, listener: (event: SchemaEvent) => void): () => void {
    return this.tenant(tenant).changes.subscribe(listener);
  }

  private run(session: Session, prepared: RunnableStatement, options: QueryOptions): Eventually<Result> {
    const statement = this.current(session, prepared);
    const result = this.dispatch(
      session,
      statement,
      statement.literals === null ? options : withLiterals(statement, options),
    );
    const { warnings } = statement.plan;
    if (warnings.length === 0) return result;
    return andThen(result, (done) => ({ ...done, warnings: [...new Set([...warnings, ...done.warnings])] }));
  }

  private dispatch(session: Session, { plan, route }: RunnableStatement, options: QueryOptions): Eventually<Result> {
    if (plan.kind === 'select') {
      // Only the system's keyspaces have no shards.
      if (route.keyspaces.length > 0) return runSelect(route, plan, options);
      return this.tenant(session.tenant).system.select(session, plan, options);
    }
    if (plan.kind === 'write') return runWrite(route, plan, options);
    if (plan.kind === 'batch') return runBatch(route, plan, options);
    if (options.values.length > 0) throw unexpectedValues();
    if (plan.kind === 'schema') return this.tenant(session.tenant).changes.run(plan);
    if (plan.kind === 'describe') return this.tenant(session.tenant).system.describe(session, plan, options);
    return { kind: 'keyspace', keyspace: plan.keyspace, warnings: [], readUnits: 0, writeUnits: 0 };
  }

  private current(session: Session, statement: RunnableStatement): RunnableStatement {
    if (statement.schema.tenant !== session.tenant) throw new Error('A statement is run for another tenant');
    if (statement.isCurrent()) return statement;
    return this.tenant(session.tenant).statements.plan(statement.cql, statement.keyspace);
  }

  private routeOf(entries: readonly PlannedEntry[]): KeyspaceRoute {
    const keyspaces: PlacedKeyspace[] = [];
    for (const { prepared } of entries) {
      for (const keyspace of prepared.route.keyspaces) if (!keyspaces.includes(keyspace)) keyspaces.push(keyspace);
    }
    return new KeyspaceRoute(this.surroundings.compute, this.surroundings.environment, keyspaces);
  }

  private retry(error: unknown, attempt: () => Eventually<Result>): Promise<Result> {
    if (!(error instanceof StaleCall)) throw error;
    return retryStale(this.surroundings.controlPlane, attempt);
  }

  /** A name is reported as unknown only if the newest schema lacks it too. */
  private withKnownNames<T>(plan: () => T): Eventually<T> {
    try {
      return plan();
    } catch (error) {
      if (!(error instanceof CqlError && error.details.unknownName)) throw error;
      return this.surroundings.controlPlane.refresh().then(plan);
    }
  }

  private tenant(id: string): Tenant {
    return this.tenants.get(id) ?? this.addTenant(id);
  }

  private addTenant(id: string): Tenant {
    const { controlPlane, compute, environment } = this.surroundings;
    const catalog = controlPlane.tenant(id);
    if (catalog === undefined) throw new CqlError('unauthorized', `There is no tenant "${id}".`);
    const schema = new TenantSchema(id, catalog);
    const tenant = {
      schema,
      statements: new StatementCache(schema, compute, environment),
      changes: new SchemaChanges(schema, this.surroundings),
      system: new SystemTables(schema, this.surroundings),
    };
    this.tenants.set(id, tenant);
    return tenant;
  }
}

function withLiterals(statement: RunnableStatement, options: QueryOptions): QueryOptions {
  const { pageSize, pagingState, timestamp, nowSeconds } = options;
  return { values: valuesFor(statement, options.values), pageSize, pagingState, timestamp, nowSeconds };
}

function valuesFor({ literals }: RunnableStatement, sent: readonly BoundValue[]): readonly BoundValue[] {
  if (literals !== null && sent.length > 0) throw unexpectedValues();
  return literals ?? sent;
}

function unexpectedValues(): CqlError {
  return invalid('This statement has no bind markers. Send it without values.');
}
