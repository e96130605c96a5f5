import type { Cluster } from '../database/cluster.ts';
import type { Keyspaces } from './keyspaces.ts';
import { Operations } from './operations.ts';
import { type Outcome, request } from './request.ts';

/** Keeps the model's search short. */
const MOST_UNDER_WAY = 14;

/** Some clients, who each send one operation after another and move on when a node fails them or is slow. */
export class Clients {
  private readonly operations: Operations;
  private readonly underWay = new Set<Promise<Outcome>>();

  constructor(
    private readonly cluster: Cluster,
    private readonly keyspaces: Keyspaces,
    private remaining: number,
  ) {
    this.operations = new Operations(cluster.world.random, cluster.schema.isIndexed);
  }

  /** Resolves once the last operation is sent. */
  async run(): Promise<void> {
    const count = 2 + this.cluster.world.random.below(6);
    await Promise.all(Array.from({ length: count }, () => this.runOne()));
  }

  answered(): Promise<unknown> {
    return Promise.all(this.underWay);
  }

  private async runOne(): Promise<void> {
    const { cluster } = this;
    const { world } = cluster;
    const { random, scheduler } = world;
    let node = cluster.newest();
    while (this.remaining > 0) {
      if (this.underWay.size >= MOST_UNDER_WAY) {
        await Promise.race(this.underWay);
        continue;
      }
      this.remaining--;
      cluster.disturb();
      this.keyspaces.disturb();
      if (!node.process.isAlive) node = cluster.newest();
      const others = cluster.nodes.filter((each) => each !== node);
      const strays = others.length > 0 && world.fires('network: sent to another node', node.name);
      const sent = request(
        cluster,
        strays ? random.pick(others) : node,
        random.pick(this.keyspaces.live()),
        this.operations.next(),
      );
      this.underWay.add(sent);
      const outcome = await new Promise<Outcome>((resolve) => {
        scheduler.after(3 * world.leaseMs + 40 * world.latencyMs, () => resolve('unknown'));
        void sent.then((known) => {
          this.underWay.delete(sent);
          world.count(`operations: ${typeof known === 'string' ? known : 'answered'}`);
          resolve(known);
        });
      });
      if (typeof outcome !== 'string') continue;
      await scheduler.sleep(world.longMs() / 4);
      if (random.chance(0.7)) node = cluster.newest();
    }
  }
}
