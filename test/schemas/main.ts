import { readFileSync } from 'node:fs';
import { program } from 'commander';
import { startTestDatabase } from '../harness/database.ts';
import { untilBuilt } from '../scripts/doors/built.ts';
import { type Answer, DEFAULT_PAGE_SIZE, type Door, mustSend, outputLines } from '../scripts/doors/door.ts';
import { DriverDoor } from '../scripts/doors/driver-door.ts';
import { splitStatements } from './split.ts';

const REFUSAL = /^(User-defined|Triggers|COMPACT|SASI|Custom types|Roles|The index class)/;

program
  .name('npm run schemas --')
  .description(
    'Runs CQL files on a new EbbDB and on a Cassandra, and compares outcomes, rows and DESCRIBE. ' +
      'It ends by dropping the keyspaces that the files created, so use a Cassandra that is there for tests.',
  )
  .argument('<files...>')
  .option('--port <port>', "Cassandra's port on 127.0.0.1", process.env.CASSANDRA_PORT ?? '19042')
  .option('--shards <count>', 'of each keyspace in EbbDB', Number, 1)
  .parse();
const options = program.opts<{ port: string; shards: number }>();

const database = await startTestDatabase({ shards: options.shards });
const ebbdb = new DriverDoor(database.cqlPort);
const cassandra = new DriverDoor(Number(options.port));
const tally = { agreed: 0, failedAlike: 0, refused: 0, different: 0 };
const systemKeyspaces = await keyspacesOf(ebbdb);
const foundInCassandra = await keyspacesOf(cassandra);
let keyspace: string | null = null;

try {
  for (const file of program.args) {
    for (const { line, cql } of splitStatements(readFileSync(file, 'utf8'))) await compare(`${file}:${line}`, cql);
  }
  for (const name of await createdKeyspaces()) await compare('At the end', `DESCRIBE KEYSPACE "${name}"`);
} finally {
  for (const name of await createdKeyspaces()) {
    if (!foundInCassandra.includes(name)) await mustSend(cassandra, `DROP KEYSPACE IF EXISTS "${name}"`);
  }
  await Promise.all([ebbdb.close(), cassandra.close()]);
  await database.close();
}

for (const error of database.errors) console.log(error);
console.log(
  `${tally.agreed} statements agree, ${tally.failedAlike} fail alike, ` +
    `${tally.refused} are refused by name, ${tally.different} differ.`,
);
process.exitCode = tally.different === 0 && database.errors.length === 0 ? 0 : 1;

async function compare(place: string, cql: string): Promise<void> {
  const request = { cql, keyspace, pageSize: DEFAULT_PAGE_SIZE, prepare: false };
  const ours = await ebbdb.send(request);
  const heading = `${place}: ${cql.replace(/\s+/g, ' ').slice(0, 100)}`;
  // Cassandra is spared what EbbDB refuses, so that the two keep the same schema.
  if (ours.kind === 'error' && REFUSAL.test(ours.message)) {
    tally.refused++;
    console.log(`${heading}\n  refused: ${ours.message}`);
    return;
  }
  const theirs = await cassandra.send(request);
  if (ours.kind === 'done' && ours.keyspace !== undefined) keyspace = ours.keyspace;
  if (theirs.kind === 'done' && /^CREATE\s+(CUSTOM|INDEX|MATERIALIZED)/i.test(cql)) {
    for (const name of await createdKeyspaces()) await untilBuilt(cassandra, name);
  }
  const [ourLines, theirLines] = [outputLines(ours), outputLines(theirs)];
  const length = Math.max(ourLines.length, theirLines.length);
  const first = Array.from({ length }).findIndex((_, index) => ourLines[index] !== theirLines[index]);
  if (first < 0) tally[ours.kind === 'error' ? 'failedAlike' : 'agreed']++;
  else {
    tally.different++;
    console.log(heading);
    console.log(`  EbbDB:     ${show(ours, ourLines[first])}\n  Cassandra: ${show(theirs, theirLines[first])}`);
  }
}

function show(answer: Answer, line = '(nothing)'): string {
  return answer.kind === 'error' ? `${line}: ${answer.message}` : line;
}

async function keyspacesOf(door: Door): Promise<string[]> {
  const rows = await mustSend(door, 'SELECT keyspace_name FROM system_schema.keyspaces');
  return rows.map(([literal]) => literal.slice(1, -1));
}

async function createdKeyspaces(): Promise<string[]> {
  return (await keyspacesOf(ebbdb)).filter((name) => !systemKeyspaces.includes(name));
}
