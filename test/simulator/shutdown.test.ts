import { expect, test } from 'vitest';
import { FIRST_KEYSPACE } from './database/catalog.ts';
import { Cluster } from './database/cluster.ts';
import type { Node } from './database/node.ts';
import { execute } from './database/session.ts';
import { World } from './world/world.ts';

/** As a part of the time that a message takes. */
const STEP = 0.25;
/** These two keys are in different shards. */
const BATCH = 'BEGIN BATCH UPDATE batched SET v = 1 WHERE k = 3; UPDATE batched SET v = 1 WHERE k = 1; APPLY BATCH';

test('a logged batch is whole or absent at the first read, wherever a clean shutdown falls in it', async () => {
  const seen = new Set<number>();
  for (let steps = 0; steps < 16; steps++) {
    const world = new World(1, undefined);
    world.calm();
    const cluster = new Cluster(world, 2);
    const keyspace = cluster.catalog.keyspaces.get(FIRST_KEYSPACE);
    const run = (node: Node, cql: string) => execute(node, cluster.schema, keyspace, cql, []);
    const play = async (): Promise<number> => {
      const first = cluster.newest();
      await run(first, 'SELECT k FROM batched');
      run(first, BATCH).catch(cluster.excuse);
      await world.scheduler.sleep(steps * STEP * world.latencyMs);
      await first.compute.close();
      return (await run(cluster.start(), 'SELECT k FROM batched')).length;
    };
    const [rows] = await Promise.all([play(), world.scheduler.run(() => world.scheduler.nowMs < 60_000)]);
    expect(world.failure).toBeUndefined();
    seen.add(rows);
  }
  expect([...seen].filter((rows) => rows !== 0)).toEqual([2]);
});
