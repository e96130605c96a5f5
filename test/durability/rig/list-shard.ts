import { claimShard } from '../../../storage/ledger/claim.ts';
import type { SSTableName } from '../../../storage/ledger/manifest.ts';
import type { ShardLedger } from '../../../storage/ledger/shard-ledger.ts';
import { Log, type LogLoss } from '../../../storage/log/log.ts';
import type { Runtime } from '../../../storage/runtime/runtime.ts';
import type { Storage } from '../../../storage/store/open-store.ts';

/** A node with one log, whose shards are lists. */
export class ListNode {
  readonly log: Log;
  /** What the log and its shards were told, in order. */
  readonly notices: string[] = [];

  constructor(
    readonly storage: Storage,
    private readonly runtime: Runtime,
  ) {
    this.log = new Log(storage.logs, runtime, ({ reason }) => this.notices.push(`log ${reason}`));
  }

  async claim(shardId = 'one'): Promise<ListShard> {
    const { storage, runtime, log } = this;
    const ledger = await claimShard<SSTableName>({
      storage,
      runtime,
      log,
      tenant: 'tenant',
      shardId,
      range: { first: '-9223372036854775808', last: '9223372036854775807' },
      async recover({ tail, newSSTableKey }) {
        const items: string[] = [];
        for await (const records of tail) items.push(...records.map(({ bytes }) => Buffer.from(bytes).toString()));
        return items.length === 0 ? [] : [await upload(storage, newSSTableKey(), items)];
      },
      onLost: ({ reason }: LogLoss) => this.notices.push(`${shardId} ${reason}`),
    });
    return new ListShard(storage, ledger);
  }
}

/** The simplest engine on a ledger: a list that is appended to. A record lost, repeated or reordered shows. */
export class ListShard {
  private memtable: string[] = [];

  constructor(
    private readonly storage: Storage,
    readonly ledger: ShardLedger<SSTableName>,
  ) {}

  /** Resolves when a client would be answered. */
  async add(item: string): Promise<void> {
    const bytes = Buffer.from(`[${item}]`);
    this.ledger.append(bytes, 1, bytes.length - 1, 1);
    this.memtable.push(item);
    await this.ledger.durable();
  }

  async flush(): Promise<void> {
    const frozen = this.memtable;
    const mark = this.ledger.mark();
    this.memtable = [];
    const sstable = await upload(this.storage, this.ledger.newSSTableKey(), frozen);
    await this.ledger.commit((sstables) => [...sstables, sstable], mark);
  }

  release(): Promise<void> {
    return this.ledger.release(() => this.flush());
  }

  /** The items in SSTables, which after a claim are all of them. */
  async stored(): Promise<string[]> {
    const items: string[] = [];
    for (const { key } of this.ledger.sstables) {
      const bytes = await this.storage.objects.get(key);
      if (bytes === undefined) throw new Error(`${key} is missing`);
      items.push(...JSON.parse(Buffer.from(bytes).toString()));
    }
    return items;
  }
}

async function upload(storage: Storage, key: string, items: readonly string[]): Promise<SSTableName> {
  if ((await storage.objects.create(key, Buffer.from(JSON.stringify(items)))) !== 'mine')
    throw new Error(`${key} is taken`);
  return { key };
}
