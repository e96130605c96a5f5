import type { Measurement } from '../bench/measure.ts';
import type { Traffic } from './bucket-proxy.ts';
import { type Cost, MIB } from './subject.ts';

/** Three digits, or all of a large number's. */
export function figure(value: number): string {
  return value.toLocaleString('en-US', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

export function mib(bytes: number): string {
  return `${figure(bytes / MIB)} MiB`;
}

export function speed({ perSecond, p99Ms, cpuMicrosPerRequest }: Measurement): string {
  return `${figure(perSecond)}/s, p99 ${figure(p99Ms)} ms, ${figure(cpuMicrosPerRequest)} µs of CPU each`;
}

export function show(step: string, cost: Cost, ...findings: string[]): void {
  const spent = `${figure(cost.seconds)} s, CPU ${figure(cost.cpuSeconds)} s, peak ${figure(cost.peakMib)} MiB`;
  console.log(`  ${step}: ${[...findings.filter((finding) => finding !== ''), spent].join('; ')}`);
}

/** Empty on a folder. */
export function requestsPerMillion(costs: readonly Cost[], operations: number): string {
  const kinds: (keyof Traffic)[] = ['logPuts', 'otherPuts', 'sstableGets', 'otherGets', 'lists', 'deletes'];
  const counts = kinds.flatMap((kind) => {
    const count = costs.reduce((sum, { traffic }) => sum + (traffic?.[kind] ?? 0), 0);
    return count === 0 ? [] : [`${figure((count * 1e6) / operations)} ${kind}`];
  });
  return costs[0].traffic === null ? '' : `per million: ${counts.join(', ') || 'no bucket requests'}`;
}
