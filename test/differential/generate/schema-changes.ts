import { addIndex, type Column, columnDeclaration, createTable, createView, makeView, primaryKey } from './table.ts';
import type { World } from './world.ts';

/** Writes a case's schema statements, and keeps its World in step with them. */
export class SchemaChanges {
  private readonly dropped: Column[] = [];
  private readonly attachedRate: number;
  private nextName = 0;

  constructor(private readonly world: World) {
    this.attachedRate = world.random.pick([0, 1, 1, 0.5]);
  }

  first(): string[] {
    const { random, table, types, counters, hasViews } = this.world;
    const expires = !counters && !hasViews && random.chance(0.1);
    return [
      ...types.takeDeclarations(),
      createTable(table, expires ? [`default_time_to_live = ${this.world.timeToLive()}`] : []),
      ...(!counters && random.chance(0.45) ? random.several(1, 3, () => this.addIndex()) : []),
      ...(hasViews ? random.several(1, 2, () => this.addView()) : []),
    ];
  }

  next(): string[] {
    const { random, table, counters, hasViews } = this.world;
    const droppable = table.values.filter((column) => !table.indexes.some((index) => index.column === column));
    const extensible = table.values.flatMap(({ type }) => (type.kind === 'udt' ? [type.name] : []));
    return random.weighted([
      [2, () => this.addColumn()],
      [!hasViews && droppable.length > 2 && 3, () => [this.dropColumn(random.pick(droppable))]],
      [!counters && this.dropped.length > 0 && 20, () => [this.declare(this.dropped.splice(0, 1)[0])]],
      [extensible.length > 0 && 1, () => [`ALTER TYPE ${random.pick(extensible)} ADD g${this.nextName++} int`]],
      [!counters && 2, () => [this.addIndex()]],
      [table.indexes.length > 0 && 1, () => [`DROP INDEX ${table.indexes.pop()?.name}`]],
      [hasViews && 2, () => [this.addView()]],
      [!counters && !hasViews && 0.5, () => [`ALTER TABLE t WITH default_time_to_live = ${this.world.timeToLive()}`]],
      [1, () => ['TRUNCATE t']],
    ]);
  }

  private addColumn(): string[] {
    const { random, table, types, counters, hasViews } = this.world;
    const column: Column = {
      name: `a${this.nextName++}`,
      type: counters ? { kind: 'counter' } : types.value(),
      static: !hasViews && table.clustering.length > 0 && random.chance(0.25),
    };
    return [...types.takeDeclarations(), this.declare(column)];
  }

  private declare(column: Column): string {
    this.world.table.values.push(column);
    return `ALTER TABLE t ADD ${columnDeclaration(column)}`;
  }

  private dropColumn(column: Column): string {
    const { world } = this;
    world.table.values = world.table.values.filter((other) => other !== column);
    if (!JSON.stringify(column.type).includes('udt')) this.dropped.push(column);
    // Avoided: writes-across-a-drop.
    world.timestamp += 200;
    return `ALTER TABLE t DROP ${column.name}${world.clientTimestamps ? ` USING TIMESTAMP ${world.timestamp - 100}` : ''}`;
  }

  private addIndex(): string {
    const { random, table, expiring } = this.world;
    // Avoided: expiry-by-the-servers-clock.
    const traits = { attached: !expiring && random.chance(this.attachedRate), onKey: !expiring && random.chance(0.25) };
    return addIndex(random, table, `i${this.nextName++}`, traits);
  }

  private addView(): string {
    const { random, table, views, samples } = this.world;
    const view = makeView(random, table, `m${this.nextName++}`);
    views.push(view);
    const filters = random.sample(primaryKey(table), 0, random.pick([0, 0, 1])).map(({ name, type }) => {
      return `${name} ${random.pick(['=', '>=', '<'])} ${samples.of(type).literal}`;
    });
    return createView(view, table, filters);
  }
}
