import { StaleCall } from '../../../compute/contract.ts';
import { CqlError } from '../../../cql/errors.ts';
import type { Cluster } from '../database/cluster.ts';
import type { Node } from '../database/node.ts';
import { execute, type Row } from '../database/session.ts';
import type { Model } from '../model/model.ts';
import { boundValues, type Operation } from './operations.ts';

/** The rows; or that nothing was done; or that nobody knows. */
export type Outcome = readonly Row[] | 'refused' | 'unknown';

/** Takes an operation over the network to a node, and tells the model what the client learns. */
export function request(cluster: Cluster, node: Node, model: Model, operation: Operation): Promise<Outcome> {
  const { world } = cluster;
  const { process, name } = node;
  return new Promise((resolve) => {
    let start: number | undefined;
    const finish = (told: Outcome): void => {
      if (!node.requests.delete(abandon)) return;
      // Nothing is promised of a request that a drop overtakes.
      const outcome = cluster.catalog.keyspaces.has(model.keyspaceId) ? told : 'unknown';
      const end = world.moment();
      world.trace?.(`${name} ${start}..${end} ${describe(operation, outcome)}`);
      if (start !== undefined && outcome !== 'refused') record(model, operation, outcome, start, end);
      resolve(outcome);
    };
    const abandon = (): void => finish(start === undefined ? 'refused' : 'unknown');
    const reply = (outcome: Outcome): void =>
      process.emit(() => finish(world.fires('network: reply lost', name) ? 'unknown' : outcome));
    node.requests.add(abandon);
    if (!process.isAlive) return abandon();

    process.deliver(world.fires('network: request delayed', name) ? world.longMs() : world.shortMs(), () => {
      start = world.moment();
      world.trace?.(`${name} ${start}.. ${model.keyspaceId}: ${operation.cql} [${operation.values}]`);
      const keyspace = cluster.catalog.keyspaces.get(model.keyspaceId);
      if (keyspace === undefined) return reply('refused');
      execute(node, cluster.schema, keyspace, operation.cql, boundValues(operation)).then(reply, (error) => {
        world.trace?.(`${name} ${start}.. fails: ${error.message}`);
        if (error instanceof CqlError || error instanceof StaleCall) cluster.excuse(error);
        else world.fail(error);
        reply(error.code === 'write_timeout' ? 'unknown' : 'refused');
      });
    });
  });
}

function record(model: Model, operation: Operation, outcome: Outcome, start: number, replied: number): void {
  const { table, partitions, isRead, mark } = operation;
  const answer = typeof outcome === 'string' ? undefined : outcome;
  const isOptional = answer === undefined;
  if (isRead && isOptional) return;
  // A write to one shard cannot come in behind later ones. A batch can: its other parts may still be on their way.
  const end = isOptional && partitions.length > 1 ? Infinity : replied;
  const text = (): string => describe(operation, outcome);
  for (const k of partitions) {
    model.add(table, k, { describe: text, apply: operation.effect(k, answer), isRead, start, end, isOptional });
  }
  if (mark !== undefined) model.addMark(mark, { partitions, isSure: !isOptional });
}

function describe({ cql, values }: Operation, outcome: Outcome): string {
  return `${cql} [${values}] -> ${JSON.stringify(outcome)}`;
}
