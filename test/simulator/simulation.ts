import { setImmediate } from 'node:timers/promises';
import { Clients } from './clients/clients.ts';
import { Keyspaces } from './clients/keyspaces.ts';
import { Cluster } from './database/cluster.ts';
import { World } from './world/world.ts';

/** In simulated time. A run that has not ended by then is stuck. */
const LONGEST_RUN_MS = 3600_000;
/** Longer than any fault lasts, and than any retry waits. */
const SETTLING_MS = 20_000;

export interface Report {
  readonly failure: Error | undefined;
  readonly counts: ReadonlyMap<string, number>;
}

/** Runs one seed. The same seed does exactly the same, and writes the same lines to `trace`. */
export async function simulate(seed: number, operations: number, trace?: string[]): Promise<Report> {
  const world = new World(seed, trace);
  const fail = (error: unknown): void => world.fail(error);
  let isOver = false;
  process.on('unhandledRejection', fail);
  play(world, operations)
    .catch(fail)
    .finally(() => {
      isOver = true;
    });
  const { scheduler } = world;
  await scheduler.run(() => !isOver && world.failure === undefined && scheduler.nowMs < LONGEST_RUN_MS).catch(fail);
  await setImmediate();
  process.off('unhandledRejection', fail);
  if (!isOver) fail(new Error('A request was never answered'));
  return world;
}

async function play(world: World, operations: number): Promise<void> {
  const cluster = new Cluster(world);
  const keyspaces = new Keyspaces(cluster);
  const clients = new Clients(cluster, keyspaces, operations);
  await clients.run();
  // Sometimes the last writes are left to a takeover, and sometimes a node that met faults must recover by itself.
  if (world.random.chance(0.5)) for (const node of cluster.nodes) node.process.exit();
  world.calm();
  await clients.answered();
  for (const node of cluster.nodes.slice(0, -1)) node.process.exit();
  await world.scheduler.sleep(SETTLING_MS);
  await keyspaces.audit();
}
