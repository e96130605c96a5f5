import { Random } from './random.ts';
import { read } from './reads.ts';
import { SchemaChanges } from './schema-changes.ts';
import type { Statement } from './statement.ts';
import { World } from './world.ts';
import { batch, singleWrite, type Verb } from './writes.ts';

/** About how many times a case alters its schema. Each costs Cassandra as much as a thousand other statements. */
const SCHEMA_CHANGES_PER_CASE = 1.5;

/** A schema and about `length` statements on it. The same seed gives the same case. */
export function generateCase(seed: number, length: number): Statement[] {
  const random = new Random(Math.imul(seed, 0x9e3779b1));
  const world = new World(random);
  const changes = new SchemaChanges(world);
  const schema = (statements: string[]): Statement[] => statements.map((cql) => ({ kind: 'schema', cql }));
  const maintenanceWeight = random.pick([0.2, 1, 4]);
  const statements = schema(changes.first());

  const pickVerb = (): Verb => {
    // Avoided: counting-after-a-delete.
    if (world.counters) return statements.length < length * 0.95 ? 'update' : 'delete';
    return random.pick(['insert', 'insert', 'insert', 'update', 'update', 'update', 'delete', 'delete']);
  };

  while (statements.length < length) {
    if (world.expiring && random.chance(0.05)) world.elapsedSeconds += random.pick([1, 50, 100]);
    const next = random.weighted<Statement[]>([
      [38, () => [singleWrite(world, pickVerb())]],
      [6, () => [batch(world, pickVerb)]],
      [statements.length > 20 && 56, () => [read(world)]],
      [maintenanceWeight, () => [{ kind: random.chance(0.7) ? 'flush' : 'compact', cql: '' }]],
      [(100 * SCHEMA_CHANGES_PER_CASE) / length, () => schema(changes.next())],
    ]);
    const timestamp = world.clientTimestamps ? world.timestamp++ : undefined;
    statements.push(...next.map((statement) => ({ ...statement, timestamp, elapsedSeconds: world.elapsedSeconds })));
  }
  return statements;
}
