import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import cassandra from 'cassandra-driver';
import { Option, program } from 'commander';
import { startProcess } from '../harness/process.ts';

const NEAREST = 10;
const WRITERS = 128;
const TIMED_SCANS = 5;

const options = program
  .name('npm run recall --')
  .description("Measures the vector index through CQL: its recall, and its speed beside a full scan's.")
  .argument('<file>', 'little-endian float32 vectors, end to end; the last ones are the queries')
  .option('--dimensions <count>', 'of each vector', Number, 384)
  .option('--queries <count>', 'vectors to search for, and not to store', Number, 200)
  .addOption(new Option('--similarity <name>').choices(['cosine', 'dot_product', 'euclidean']).default('cosine'))
  .parse()
  .opts<{ dimensions: number; queries: number; similarity: 'cosine' | 'dot_product' | 'euclidean' }>();

function readVectors(path: string): Float32Array[] {
  const file = readFileSync(path);
  const count = file.length / (options.dimensions * 4);
  if (!Number.isInteger(count) || count < options.queries + NEAREST) {
    program.error(`${path} holds ${count} vectors of ${options.dimensions} floats: check --dimensions and --queries`);
  }
  return Array.from({ length: count }, (_, index) => {
    return new Float32Array(file.buffer, file.byteOffset + index * options.dimensions * 4, options.dimensions);
  });
}

/** Higher is nearer. Worked out here, so that the truth owes nothing to the server. */
function score(query: Float32Array, vector: Float32Array): number {
  let dot = 0;
  let squares = 0;
  for (let index = 0; index < vector.length; index++) {
    dot += query[index] * vector[index];
    squares += vector[index] * vector[index];
  }
  if (options.similarity === 'cosine') return dot / Math.sqrt(squares);
  return options.similarity === 'euclidean' ? 2 * dot - squares : dot;
}

/** The score of the last of the true nearest. */
function leastScore(query: Float32Array): number {
  return new Float64Array(stored.length).map((_, id) => score(query, stored[id])).sort()[stored.length - NEAREST];
}

/** The share of a query's true nearest that are among the rows. A tie with the last of them counts. */
function recallOf(query: number, rows: cassandra.types.Row[]): number {
  const ids = new Set(rows.map(({ id }) => id));
  return [...ids].filter((id) => score(queries[query], stored[id]) >= leastScores[query]).length / NEAREST;
}

async function timed<T>(work: () => Promise<T>): Promise<{ result: T; ms: number }> {
  const startMs = performance.now();
  return { result: await work(), ms: performance.now() - startMs };
}

function medianMs(runs: { ms: number }[]): number {
  return runs.map(({ ms }) => ms).sort((a, b) => a - b)[runs.length >> 1];
}

const stored = readVectors(program.args[0]);
const queries = stored.splice(-options.queries);
const leastScores = queries.map(leastScore);
const dataDir = mkdtempSync(join(tmpdir(), 'ebbdb-recall-'));
const server = await startProcess({ dataDir });
const client = new cassandra.Client({
  contactPoints: [`127.0.0.1:${server.cqlPort}`],
  localDataCenter: 'datacenter1',
  socketOptions: { readTimeout: 0 },
});

/** The driver passes a Buffer on as it is. */
function execute(cql: string, vector: Float32Array, ...more: number[]): Promise<cassandra.types.ResultSet> {
  return client.execute(cql, [Buffer.copyBytesFrom(vector).swap32(), ...more], { prepare: true });
}

async function load(): Promise<void> {
  const pending = stored.entries();
  const write = async (): Promise<void> => {
    for (const [id, vector] of pending) await execute('INSERT INTO recall.items (v, id) VALUES (?, ?)', vector, id);
  };
  await Promise.all(Array.from({ length: WRITERS }, write));
  await server.flush('recall');
}

async function askEach(
  cql: string,
  vectors: Float32Array[],
): Promise<{ result: cassandra.types.ResultSet; ms: number }[]> {
  const runs = [];
  for (const vector of vectors) runs.push(await timed(() => execute(cql, vector)));
  return runs;
}

async function report(stage: string): Promise<void> {
  const searches = await askEach(`SELECT id FROM recall.items ORDER BY v ANN OF ? LIMIT ${NEAREST}`, queries);
  // The cheapest exact search that CQL can state: every vector is scored at the shard, and one row comes back.
  const scan = `SELECT max(similarity_${options.similarity}(v, ?)) FROM recall.items`;
  const scanMs = medianMs(await askEach(scan, queries.slice(0, TIMED_SCANS)));
  const searchMs = medianMs(searches);
  const recalls = searches.map(({ result }, query) => recallOf(query, result.rows));
  const recall = recalls.reduce((sum, each) => sum + each) / recalls.length;
  console.log(
    `${stage}: recall@${NEAREST} ${recall.toFixed(3)}; a search ${searchMs.toFixed(1)} ms, ` +
      `a full scan ${scanMs.toFixed(1)} ms (medians): ${(scanMs / searchMs).toFixed(1)} times the speed`,
  );
}

try {
  await server.query("CREATE KEYSPACE recall WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
  await server.query(`CREATE TABLE recall.items (id int PRIMARY KEY, v vector<float, ${options.dimensions}>)`);
  await server.query(
    `CREATE INDEX ON recall.items (v) USING 'sai' WITH OPTIONS = {'similarity_function': '${options.similarity}'}`,
  );
  const { ms } = await timed(load);
  console.log(
    `Loaded and flushed ${stored.length} vectors of ${options.dimensions} floats in ${(ms / 1000).toFixed(1)} s`,
  );
  await report('Flushed');
  await server.compact('recall');
  await report('Compacted');
} finally {
  await client.shutdown();
  await server.stop();
  rmSync(dataDir, { recursive: true });
}
