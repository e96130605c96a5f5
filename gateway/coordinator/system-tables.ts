import type { PlacedKeyspace, ShardPlace } from '../../compute/contract.ts';
import { int64ToBigInt, MIN_INT64 } from '../../cql/bytes/int64.ts';
import { describe } from '../../cql/describe/describe.ts';
import type { Eventually } from '../../cql/eventually.ts';
import type { DescribePlan } from '../../cql/plan/prepare.ts';
import type { RowVisitor, Scan } from '../../cql/rows/source.ts';
import type { Keyspace } from '../../cql/schema/model.ts';
import type { SelectPlan } from '../../cql/select/plan.ts';
import { nameUuid } from '../../cql/system/keyspaces.ts';
import { systemSource } from '../../cql/system/source.ts';
import type { SizeEstimate, SystemState } from '../../cql/system/state.ts';
import type { QueryOptions, RowsResult, Session } from './contract.ts';
import { runLocalSelect } from './read/select.ts';
import { takeRows } from './row-buffers.ts';
import type { Surroundings } from './surroundings.ts';
import type { TenantSchema } from './tenant-schema.ts';

const CLUSTER_NAME = 'EbbDB';
/** A lone gateway answers for the whole ring, which one token says. */
const LOCAL_TOKENS = ['0'];

/** What one tenant sees of itself: the system keyspaces, through the ordinary SELECT engine, and DESCRIBE. */
export class SystemTables {
  private readonly hostId: string;
  private version = { revision: -1, uuid: '' };

  constructor(
    private readonly schema: TenantSchema,
    private readonly surroundings: Surroundings,
  ) {
    this.hostId = nameUuid(`host of ${schema.tenant}`);
  }

  select(session: Session, plan: SelectPlan, options: QueryOptions): Eventually<RowsResult> {
    const source = { scan: (scan: Scan, visitor: RowVisitor) => this.scan(session, scan, visitor) };
    return runLocalSelect(source, this.surroundings.environment, plan, options);
  }

  describe(session: Session, plan: DescribePlan, options: QueryOptions): RowsResult {
    const context = { schema: this.schema, keyspace: plan.keyspace };
    const page = { size: options.pageSize, state: options.pagingState };
    const state = this.state(session, () => []);
    const { columns, rows: values, pagingState } = describe(plan.statement, context, state, page);
    const rows = takeRows();
    for (const row of values) for (const value of row) rows.value(value);
    const rowCount = values.length;
    return { kind: 'rows', columns, rowCount, rows, pagingState, warnings: [], readUnits: 0, writeUnits: 0 };
  }

  /** Sizes wake shards, so the rows are first made without any, to learn whose they need. */
  private scan(session: Session, scan: Scan, visitor: RowVisitor): Eventually<void> {
    const { table, partitions } = scan;
    const keys = 'from' in partitions ? null : partitions.map(({ key }) => key);

    const wanted: PlacedKeyspace[] = [];
    const noteWanted = ({ name }: Keyspace): SizeEstimate[] => {
      const placed = this.schema.catalog.keyspace(name);
      if (placed !== undefined) wanted.push(placed);
      return [];
    };
    const source = systemSource(table, keys, this.state(session, noteWanted));
    if (wanted.length === 0) return source.scan(scan, visitor);
    return this.estimates(wanted).then((byKeyspace) => {
      const state = this.state(session, ({ name }) => byKeyspace.get(name) ?? []);
      return systemSource(table, keys, state).scan(scan, visitor);
    });
  }

  private async estimates(keyspaces: readonly PlacedKeyspace[]): Promise<Map<string, SizeEstimate[]>> {
    const byKeyspace = new Map<string, SizeEstimate[]>();
    for (const keyspace of keyspaces) {
      const byShard = await Promise.all(keyspace.shards.map((shard) => this.shardEstimates(keyspace, shard)));
      byKeyspace.set(keyspace.schema.name, byShard.flat());
    }
    return byKeyspace;
  }

  private async shardEstimates(keyspace: PlacedKeyspace, shard: ShardPlace): Promise<SizeEstimate[]> {
    const sizes = new Map(
      (await this.surroundings.compute.tableSizes(keyspace, shard)).map((size) => [size.tableId, size]),
    );
    // A range leaves its start out. No key has the least token, so the first range may start on it.
    const first = int64ToBigInt(shard.firstToken);
    const startToken = String(first === int64ToBigInt(MIN_INT64) ? first : first - 1n);
    const endToken = String(int64ToBigInt(shard.lastToken));
    return keyspace.schema.tables.map(({ id, name }) => {
      const { partitions = 0, bytes = 0 } = sizes.get(id) ?? {};
      const meanPartitionBytes = partitions === 0 ? 0 : Math.round(bytes / partitions);
      return { table: name, startToken, endToken, partitionCount: partitions, meanPartitionBytes };
    });
  }

  private state({ address, port }: Session, sizeEstimates: SystemState['sizeEstimates']): SystemState {
    return {
      schema: this.schema,
      schemaVersion: this.schemaVersion(),
      clusterName: CLUSTER_NAME,
      datacenter: this.surroundings.datacenter,
      local: { hostId: this.hostId, address, port, tokens: LOCAL_TOKENS },
      peers: [],
      traces: this.surroundings.traces.of(this.schema.tenant),
      sizeEstimates,
    };
  }

  private schemaVersion(): string {
    const { tenant, catalog } = this.schema;
    if (this.version.revision !== catalog.revision) {
      const versions = catalog.keyspaces().map(({ id, schema }) => `${id}/${schema.version}`);
      this.version = { revision: catalog.revision, uuid: nameUuid([tenant, ...versions.sort()].join()) };
    }
    return this.version.uuid;
  }
}
