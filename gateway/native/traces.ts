import { LRUCache } from 'lru-cache';
import type { Trace } from '../../cql/system/state.ts';

const TRACES_PER_TENANT = 100;
/** The tenants who traced least recently lose theirs first. */
const TRACES_IN_ALL = 10_000;

/** The newest traces of each tenant, in this gateway's memory. `system_traces` shows them. */
export class TraceStore {
  private readonly byTenant = new LRUCache<string, readonly Trace[]>({
    maxSize: TRACES_IN_ALL,
    sizeCalculation: (traces) => traces.length,
  });

  add(tenant: string, trace: Trace): void {
    this.byTenant.set(tenant, [...this.of(tenant), trace].slice(-TRACES_PER_TENANT));
  }

  of(tenant: string): readonly Trace[] {
    return this.byTenant.get(tenant) ?? [];
  }
}
