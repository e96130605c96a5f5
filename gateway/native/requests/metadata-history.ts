import { LRUCache } from 'lru-cache';
import type { Prepared } from '../../coordinator/contract.ts';
import { metadataId } from '../replies/metadata.ts';

const REMEMBERED_STATEMENTS = 50_000;
const CHANGED = 'changed';

/**
 * Before protocol 5 a client cannot say which metadata it holds, and a driver shares a statement among its connections.
 * So rows go without metadata only on a connection that prepared the statement itself, and only while this history
 * shows that nobody was ever given other metadata for it.
 */
export class MetadataHistory {
  private readonly given = new LRUCache<string, string>({ maxSize: REMEMBERED_STATEMENTS, sizeCalculation: () => 1 });

  /** Notes that a client is being given the statement's metadata, and says whether it has always been the same. */
  give(tenant: string, { id, plan }: Prepared): boolean {
    const key = `${Buffer.from(id).toString('hex')}${tenant}`;
    const current = metadataId(plan.columns).toString('hex');
    const unchanged = (this.given.get(key) ?? current) === current;
    this.given.set(key, unchanged ? current : CHANGED);
    return unchanged;
  }
}
