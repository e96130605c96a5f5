import { expect, onTestFinished, test } from 'vitest';
import { startTestDatabase } from '../harness/database.ts';
import { Random } from './generate/random.ts';
import { CREATE_TABLE, read, write } from './model/operations.ts';
import { TableModel } from './model/table-model.ts';
import { outcomeLines, send } from './run/outcome.ts';
import { Connection } from './wire/connection.ts';

const OPERATIONS = 1500;
const keyspace = 'model';

test.each([
  { seed: 1, shards: 1 },
  { seed: 2, shards: 4 },
])('random operations answer as a sorted map of cells does: seed $seed, $shards shards', async ({ seed, shards }) => {
  const database = await startTestDatabase({ shards });
  let connection = await Connection.open(database.cqlPort);
  onTestFinished(async () => {
    connection.close();
    await database.close();
  });
  await database.query(
    `CREATE KEYSPACE ${keyspace} WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}`,
  );
  await database.query(CREATE_TABLE, [], { keyspace });

  const random = new Random(seed);
  const model = new TableModel();
  // Ahead of the server's clock, so that a compaction drops nothing that the model still sees.
  const clock = { timestamp: 1000, nowSeconds: Math.floor(Date.now() / 1000) + 86_400 };
  const run = async (cql: string): Promise<string[]> => {
    const statement = { kind: 'read', cql, pageSize: random.pick([0, 1, 3, 100]) } as const;
    return outcomeLines(await send(connection, statement, { keyspace, nowSeconds: clock.nowSeconds }));
  };
  const checkWrite = async (): Promise<void> => {
    const cql = write(random, model, clock);
    expect(await run(cql), cql).toEqual([]);
  };
  const checkRead = async (): Promise<void> => {
    const { cql, expected } = read(random, model, clock.nowSeconds);
    const [header, ...rows] = await run(cql);
    expect(header, cql).toMatch(/^> k int/);
    expect(rows, `operation ${clock.timestamp}: ${cql}`).toEqual(expected);
  };
  const restart = async (): Promise<void> => {
    connection.close();
    await database.restart();
    connection = await Connection.open(database.cqlPort);
  };

  for (let count = 0; count < OPERATIONS; count++) {
    clock.timestamp++;
    clock.nowSeconds += Number(random.chance(0.1));
    await random.weighted([
      [60, checkWrite],
      [35, checkRead],
      [3, () => database.flush(keyspace)],
      [0.7, () => database.compact(keyspace)],
      [0.7, restart],
    ]);
  }
  expect(database.errors).toEqual([]);
});
