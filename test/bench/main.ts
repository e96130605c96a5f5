import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { InvalidArgumentError, program } from 'commander';
import { features } from './features.ts';
import { measure, prepareServer } from './measure.ts';
import { progressLine, report, type Sample } from './report.ts';
import { SERVERS, type ServerName } from './servers.ts';
import { SERIES_ROWS } from './tables.ts';
import { workloads } from './workloads.ts';

interface Options {
  workloads?: string[];
  features?: boolean;
  servers: ServerName[];
  warmUp?: number;
  seconds: number;
  rows: number;
  runs: number;
  nodeArgs: string;
  dir: string;
  serverCore: string;
  clientCore: string;
  cassandraPort: number;
}

function positive(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give a number above 0.');
}

function someOf(choices: string[]): (text: string) => string[] {
  return (text) => {
    if (text.split(',').every((name) => choices.includes(name))) return text.split(',');
    throw new InvalidArgumentError(`Choose among ${choices.join(',')}.`);
  };
}

const workloadNames = [...workloads(SERIES_ROWS), ...features(SERIES_ROWS)].map(({ name }) => name);
const serverNames = Object.keys(SERVERS);
const options = program
  .name('npm run bench --')
  .description('Times EbbDB and Cassandra in turn, each on one core. Needs Linux; Cassandra needs Java 17 and Maven.')
  .option('--workloads <names>', `some of ${workloadNames.join(',')}`, someOf(workloadNames))
  .option('--features', 'time single features instead of the usual workloads')
  .option('--servers <names>', `some of ${serverNames.join(',')}`, someOf(serverNames), ['ebbdb', 'cassandra'])
  .option('--warm-up <seconds>', 'before each measurement (default: 20 for Cassandra, 4 for EbbDB)', positive)
  .option('--seconds <seconds>', 'the length of each measurement', positive, 10)
  .option('--rows <count>', 'in each table that is read', positive, 500_000)
  .option('--runs <count>', 'from a fresh start each; the median is shown', positive, 1)
  .option('--node-args <flags>', "for EbbDB's process, as in --node-args='--cpu-prof'", '')
  .option('--dir <folder>', 'where the data goes: on a real disk, or syncs cost nothing', '/var/tmp')
  .option('--server-core <number>', 'the core of the server', '0')
  .option('--client-core <number>', 'the core of the client', '1')
  .option('--cassandra-port <port>', 'it uses the next two as well', positive, 19_142)
  .parse()
  .opts<Options>();

const rows = Math.ceil(options.rows / SERIES_ROWS) * SERIES_ROWS;
const chosen =
  options.workloads === undefined
    ? (options.features ? features : workloads)(rows)
    : [...workloads(rows), ...features(rows)].filter(({ name }) => options.workloads?.includes(name));
const samples: Sample[] = [];

async function runServer(name: ServerName, dataDir: string): Promise<void> {
  console.error(`${name}: starting and loading`);
  const server = await SERVERS[name]({
    dataDir,
    core: options.serverCore,
    cassandraPort: options.cassandraPort,
    nodeArgs: options.nodeArgs.split(' ').filter((flag) => flag !== ''),
  });
  try {
    await prepareServer(server, chosen, rows);
    const timing = { warmUpSeconds: options.warmUp ?? server.warmUpSeconds, seconds: options.seconds };
    for (const workload of chosen) {
      const sample = { ...(await measure(server, workload, timing)), server: name, workload };
      console.error(progressLine(sample));
      samples.push(sample);
    }
  } finally {
    await server.stop();
  }
  rmSync(dataDir, { recursive: true });
}

const scratch = mkdtempSync(join(options.dir, 'ebbdb-bench-'));
process.once('exit', () => rmSync(scratch, { recursive: true, maxRetries: 3 }));
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
execFileSync('taskset', ['--all-tasks', '--pid', '--cpu-list', options.clientCore, String(process.pid)]);

for (let run = 0; run < options.runs; run++) {
  for (const name of options.servers) await runServer(name, mkdtempSync(join(scratch, name)));
}
console.log(
  `${cpus()[0].model}, Node ${process.versions.node}; ${rows} rows, ${options.seconds} s, runs: ${options.runs}\n`,
);
console.log(report(samples));
