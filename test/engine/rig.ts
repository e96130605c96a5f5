import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { DEFAULT_TUNING, Resources } from '../../storage/engine/resources.ts';
import { ShardEngine } from '../../storage/engine/shard-engine.ts';
import { Log } from '../../storage/log/log.ts';
import { EVERY_PARTITION, EVERY_ROW } from '../../storage/rows/keys.ts';
import { RecordBuilder } from '../../storage/rows/record-builder.ts';
import { CONTINUE } from '../../storage/scan/merger.ts';
import { MemoryStore } from '../../storage/store/memory-store.ts';
import { memoryStorage } from '../../storage/store/open-store.ts';

export const TABLE = 16;
/** Most are absent, so that a reader goes back often enough to build its index. */
const COLUMNS = [0, 1, 2, ...Array.from({ length: 40 }, (_, at) => 3 + at), 300];
export const TINY = {
  ...DEFAULT_TUNING,
  memoryBytes: 12_000,
  sstable: { blockBytes: 150, storedBytes: 600, plainBytes: 900 },
};

/** One engine on a store in memory, with a clock that the test moves. */
export class Rig {
  nowSeconds = 1_000_000;
  graceSeconds = 1_000_000;
  tier = 'standard';
  attachments = {};
  errors = [];
  objects = new MemoryStore();
  runtime = { ...systemRuntime, wallMs: () => this.nowSeconds * 1000 };

  constructor(tuning = DEFAULT_TUNING) {
    this.tuning = tuning;
  }

  /** Claims the shard anew, as after a crash. */
  async open() {
    this.log?.abandon(new Error('crashed'));
    this.storage = memoryStorage(this.runtime, this.objects, { leaseMs: 1, slotsInFlight: 4, intervalMs: 0 });
    this.log = new Log(this.storage.logs, this.runtime, () => {});
    this.resources = new Resources(this.tuning, this.runtime);
    this.engine = await this.claim('shard');
    return this;
  }

  /** Another shard on the same log and budget. */
  claim(shardId) {
    return ShardEngine.claim({
      storage: this.storage,
      runtime: this.runtime,
      resources: this.resources,
      log: this.log,
      tenant: 'tenant',
      shardId,
      range: { first: '0', last: '0' },
      rules: () => ({ graceSeconds: this.graceSeconds, dropped: null, attachments: () => this.attachments }),
      tier: () => this.tier,
      onStoredBytes: () => {},
      onError: (error) => this.errors.push(error),
    });
  }

  close() {
    this.log.abandon(new Error('done'));
  }

  /** Returns the wait for durability. */
  write(partition, timestamp, build, ttl = 0) {
    const record = new RecordBuilder();
    record.stamp({ high: Math.floor(timestamp / 2 ** 32), low: timestamp | 0 }, this.nowSeconds, ttl);
    record.partition(TABLE, partition);
    build(record);
    this.engine.write(record.finish(), 1);
    return this.engine.ledger.durable();
  }

  compact() {
    return this.engine.maintenance.compact((_, runs) => runs);
  }

  /** Flushes, and lets compaction do what is due. */
  async settle() {
    await this.engine.flush();
    await this.engine.maintenance.compactAsDue();
  }

  get runs() {
    return this.engine.tree.runs.of(TABLE);
  }

  /** One line for each live row. */
  async read({ partitions = EVERY_PARTITION, slices = EVERY_ROW, reversed = false, latest = false } = {}) {
    const lines = [];
    let name = '';
    await this.engine.tree.read(TABLE, { partitions, reversed, nowSeconds: this.nowSeconds }, latest, null, {
      beginPartition(partition) {
        name = hex(partition.bytes.subarray(partition.keyStart, partition.keyEnd));
        if (partition.staticRow !== null) lines.push(`${name} static ${cellsOf(partition.staticRow)}`);
        return slices;
      },
      row(row) {
        lines.push(`${name} ${hex(row.bytes.subarray(row.keyStart, row.keyEnd))} ${cellsOf(row)}`);
        return CONTINUE;
      },
      endPartition: () => CONTINUE,
    });
    return lines;
  }
}

export const partition = (n) => ({ high: Math.imul(n, 0x9e3779b1), low: n, key: Uint8Array.of(n >> 8, n) });
export const key = (n) => Uint8Array.of(1, n >> 8, n);
export const range = (count) => [...Array(count).keys()];
export const put = (n, value) => (record) => {
  record.row(key(n), null, true);
  record.cell(0, typeof value === 'number' ? Uint8Array.of(value) : value);
};

export const hex = (bytes) => Buffer.from(bytes).toString('hex');

/** Reads the columns backwards, which is the reader's hardest order. */
function cellsOf(row) {
  const columns = COLUMNS.toReversed().map((id) => {
    const cells = [];
    for (let has = row.seekColumn(id); has; has = row.nextCell()) {
      const [path, value] = [
        row.bytes.subarray(row.pathStart, row.pathEnd),
        row.bytes.subarray(row.valueStart, row.valueEnd),
      ];
      cells.push(`${id}/${hex(path)}=${hex(value)}`);
    }
    return cells;
  });
  return columns.reverse().flat().join(',');
}
