import { int64FromNumber } from '../../cql/bytes/int64.ts';
import { ALL_ROWS, CONTINUE, type PartitionKey } from '../../cql/rows/source.ts';
import { encodeInt } from '../../cql/types/scalars.ts';
import type { ShardEngine } from '../../storage/engine/shard-engine.ts';
import { NO_KEY } from '../../storage/rows/keys.ts';
import type { KeyspaceRules } from '../shard/keyspace-rules.ts';
import { HIDDEN_TABLES, type Shard } from '../shard/shard.ts';
import { backfill } from './backfill.ts';
import { attachVectors } from './vector-attachment.ts';

/** Brings a shard's indexes and views up to date with the rows that were there before them, once for each. */
export class Builds {
  private readonly built = new Set<number>();
  private readonly building = new Map<number, Promise<void>>();

  constructor(
    private readonly shard: Shard,
    private readonly engine: ShardEngine,
    private readonly rules: () => KeyspaceRules,
  ) {}

  isBuilding(id: number): boolean {
    return this.building.has(id);
  }

  /** Nothing if the index or view is complete. A build that failed starts again. */
  complete(id: number): Promise<void> | undefined {
    if (this.built.has(id)) return undefined;
    const building = this.building.get(id) ?? this.build(id).finally(() => this.building.delete(id));
    this.building.set(id, building);
    return building;
  }

  async completeAll(): Promise<void> {
    for (const id of this.rules().baseIds.keys()) await this.complete(id);
  }

  private async build(id: number): Promise<void> {
    const { shard, engine } = this;
    const marker: PartitionKey = { ...shard.place.firstToken, key: encodeInt(id) };
    if (!(await this.hasMarker(marker))) {
      const baseId = this.rules().baseIds.get(id);
      const upkeep = baseId === undefined ? undefined : this.rules().upkeepOf(baseId);
      if (upkeep === undefined) return;
      const derivation = upkeep.derivations.find((each) => each.id === id);
      if (derivation === undefined) await attachVectors(engine, upkeep.table.id, id);
      else await backfill(shard, engine, upkeep, derivation, () => this.rules().baseIds.has(id));
      const mutation = shard.mutation();
      mutation.stamp(int64FromNumber(shard.nextTimestamp()), 0, 0);
      mutation.partition(HIDDEN_TABLES.builtIndexes, marker);
      mutation.row(NO_KEY, null, true);
      await shard.apply(mutation, 0);
    }
    await shard.durable();
    this.built.add(id);
  }

  private async hasMarker(marker: PartitionKey): Promise<boolean> {
    let found = false;
    await this.shard.scanHidden(HIDDEN_TABLES.builtIndexes, [marker], {
      beginPartition: () => ALL_ROWS,
      row() {
        found = true;
        return CONTINUE;
      },
      endPartition: () => CONTINUE,
    });
    return found;
  }
}
