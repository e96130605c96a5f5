import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { program } from 'commander';
import { startTestDatabase, type TestDatabaseOptions } from '../harness/database.ts';
import { generateCase } from './generate/case.ts';
import { type Disagreement, Pair } from './run/pair.ts';
import { asScript, Tally } from './run/report.ts';
import { shrink, signature } from './run/shrink.ts';
import { Connection } from './wire/connection.ts';

const PEER = fileURLToPath(new URL('../peer/cassandra', import.meta.url));
const PEER_PORT = process.env.CASSANDRA_PORT ?? '19142';
const CASE_LENGTH = 800;
const CONCURRENT_CASES = 24;
/** The second has tiny blocks and SSTables, so that small partitions span several. */
const SERVERS: TestDatabaseOptions[] = [
  { shards: 1 },
  { shards: 4, tuning: { sstable: { blockBytes: 256, storedBytes: 4096, plainBytes: 4096 } } },
];

program
  .name('npm run differential --')
  .description('Sends random statements to EbbDB and to Cassandra, and shrinks each disagreement to a short script')
  .option('--statements <count>', 'how many to compare', Number, 200_000)
  .option('--seed <seed>', 'of the first case; each case takes the next', Number, 1)
  .option('--shrink <count>', 'how many disagreements to shrink and print', Number, 10)
  .option('--port <port>', 'of a Cassandra on 127.0.0.1, in place of starting one', Number)
  .parse();
const options = program.opts<{ statements: number; seed: number; shrink: number; port?: number }>();

interface Finding {
  readonly seed: number;
  readonly disagreement: Disagreement;
}

if (options.port === undefined) {
  peer('start');
  process.once('exit', () => peer('stop'));
  process.once('SIGINT', () => process.exit(1));
}
// SIGTERM ends the run after the cases under way, with its report.
process.once('SIGTERM', () => {
  options.statements = 0;
});
const cassandra = await Connection.open(options.port ?? Number(PEER_PORT));
const databases = await Promise.all(SERVERS.map(startTestDatabase));
const connections = await Promise.all(databases.map((database) => Connection.open(database.cqlPort)));

const tally = new Tally();
const findings = await compareCases();
console.log(`${tally}.`);
await printFindings(findings);
const serverErrors = databases.flatMap((database) => database.errors);
for (const error of serverErrors.slice(0, options.shrink)) console.log(error);
console.log(`${findings.length} disagreements, ${serverErrors.length} errors inside EbbDB.`);
if (!tally.meaningful) console.log('Too few statements succeeded, or too few reads returned rows.');
process.exitCode = findings.length === 0 && serverErrors.length === 0 && tally.meaningful ? 0 : 1;

for (const connection of [cassandra, ...connections]) connection.close();
await Promise.all(databases.map((database) => database.close()));

function peer(command: 'start' | 'stop'): void {
  // Cassandra otherwise flushes its schema tables for each schema statement, which takes most of a run.
  const quickSchema = '-Dcassandra.test.flush_local_schema_changes=false -Dcassandra.unsafesystem=true';
  // A full cache forgets a statement as soon as it is prepared.
  const largeCache =
    '-Dcassandra.config.allow_system_properties=true -Dcassandra.settings.prepared_statements_cache_size=2GiB';
  const JAVA_TOOL_OPTIONS = `${quickSchema} ${largeCache}`;
  const env = { ...process.env, JAVA_TOOL_OPTIONS, CASSANDRA_PORT: PEER_PORT };
  execFileSync(PEER, [command], { env, stdio: ['ignore', 'ignore', 'inherit'] });
}

function withPair<Result>(seed: number, use: (pair: Pair) => Promise<Result>): Promise<Result> {
  const server = seed % SERVERS.length;
  const pair = new Pair(cassandra, { ...databases[server], connection: connections[server] });
  return use(pair).finally(() => pair.drop());
}

async function compareCases(): Promise<Finding[]> {
  const found: Finding[] = [];
  let nextSeed = options.seed;
  let underWay = 0;
  const work = async (): Promise<void> => {
    while (tally.statements + (underWay * CASE_LENGTH) / 2 < options.statements) {
      const seed = nextSeed++;
      underWay++;
      const disagreements = await withPair(seed, (pair) => pair.run(generateCase(seed, CASE_LENGTH), tally));
      underWay--;
      found.push(...disagreements.map((disagreement) => ({ seed, disagreement })));
      if (disagreements.length > 0) console.error(`Seed ${seed}: ${signature(disagreements[0])}`);
      if (seed % 25 === 0) console.error(`${tally.statements} statements, ${found.length} disagreements`);
    }
  };
  await Promise.all(Array.from({ length: CONCURRENT_CASES }, work));
  return found;
}

/** One of each signature first, and no two of one signature from the same case. */
async function printFindings(all: readonly Finding[]): Promise<void> {
  const groups = new Map<string, Finding[]>();
  for (const finding of all.toSorted((a, b) => a.disagreement.statements.length - b.disagreement.statements.length)) {
    const key = signature(finding.disagreement);
    groups.set(key, [...(groups.get(key) ?? []), finding]);
  }
  const queue = [...groups].flatMap(([key, group]) => {
    const firsts = group.filter((finding) => group.find(({ seed }) => seed === finding.seed) === finding);
    console.log(`${group.length} times ${key}; seeds ${firsts.map(({ seed }) => seed).slice(0, 8)}`);
    return firsts.map((finding, rank) => ({ ...finding, rank }));
  });
  for (const { seed, disagreement } of queue.sort((a, b) => a.rank - b.rank).slice(0, options.shrink)) {
    const shrunk = await withPair(seed, (pair) => shrink(pair, disagreement));
    const title = `Seed ${seed}, --shards ${SERVERS[seed % SERVERS.length].shards}: ${shrunk.difference}`;
    console.log(`\n${asScript(title, shrunk)}`);
  }
}
