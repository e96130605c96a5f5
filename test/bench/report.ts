import type { Measurement } from './measure.ts';
import type { Workload } from './requests.ts';
import type { ServerName } from './servers.ts';

export interface Sample extends Measurement {
  readonly server: ServerName;
  readonly workload: Workload;
}

const FIGURES: Record<string, (measurement: Measurement) => string> = {
  'Requests/s': ({ perSecond }) => Math.round(perSecond).toLocaleString('en-US'),
  'p99 ms': ({ p99Ms }) => p99Ms.toFixed(2),
  'Server CPU': ({ serverCpu }) => `${Math.round(serverCpu * 100)}%`,
  'CPU µs/request': ({ cpuMicrosPerRequest }) => cpuMicrosPerRequest.toFixed(1),
  'Client CPU': ({ clientCpu }) => `${Math.round(clientCpu * 100)}%`,
  Failed: ({ failed }) => String(failed),
};

export function progressLine(sample: Sample): string {
  const figures = Object.entries(FIGURES).map(([name, show]) => `${name} ${show(sample)}`);
  return `${sample.server} ${sample.workload.name}: ${figures.join(', ')}`;
}

/** Markdown: every figure, then EbbDB's ratios to each Cassandra. Of several runs, that of median throughput is shown. */
export function report(samples: readonly Sample[]): string {
  const servers = [...new Set(samples.map(({ server }) => server))];
  const workloads = [...new Set(samples.map(({ workload }) => workload))];
  const median = (server: ServerName, workload: Workload): Sample => {
    const runs = samples.filter((sample) => sample.server === server && sample.workload === workload);
    return runs.sort((a, b) => a.perSecond - b.perSecond)[(runs.length - 1) >> 1];
  };

  const figures = workloads.flatMap((workload) =>
    servers.map((server, index) => [
      index === 0 ? workload.title : '',
      server,
      ...Object.values(FIGURES).map((show) => show(median(server, workload))),
    ]),
  );
  const tables = [markdownTable(['Workload', 'Server', ...Object.keys(FIGURES)], figures, 2)];

  const peers = servers.includes('ebbdb') ? servers.filter((server) => server.startsWith('cassandra')) : [];
  for (const peer of peers) {
    const ratios = workloads.map((workload) => {
      const [ours, theirs] = [median('ebbdb', workload), median(peer, workload)];
      const keys = ['perSecond', 'p99Ms', 'cpuMicrosPerRequest'] as const;
      return [workload.title, ...keys.map((key) => `${(ours[key] / theirs[key]).toFixed(2)}×`)];
    });
    tables.push(markdownTable([`ebbdb ÷ ${peer}`, 'Throughput', 'p99', 'CPU/request'], ratios, 1));
  }
  return tables.join('\n\n');
}

/** The columns after the first `textColumns` are aligned right. */
function markdownTable(header: string[], rows: string[][], textColumns: number): string {
  const widths = header.map((_, column) => Math.max(...[header, ...rows].map((row) => row[column].length)));
  const rule = widths.map((width, column) => '-'.repeat(width - 1) + (column < textColumns ? '-' : ':'));
  const pad = (cell: string, column: number): string =>
    column < textColumns ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return [header, rule, ...rows].map((row) => `| ${row.map(pad).join(' | ')} |`).join('\n');
}
