/** Something in the product that prevents a hazard, the edit that takes it out, and the tests that must then fail. */
export interface Guard {
  readonly hazard: number;
  readonly name: string;
  readonly file: string;
  /** Each text must be in the file exactly once. */
  readonly edits: readonly (readonly [text: string, replacement: string])[];
  readonly testFile: string;
  /** Part of the tests' names. Without it, those that have the hazard's number, as in `H7:`. */
  readonly testName?: string;
}

export const LAST_HAZARD = 22;
export const NOT_BUILT = new Map([[18, 'shards are never merged']]);

const LEDGER_TESTS = 'test/durability/hazards.test.ts';
const COLLECTION_TESTS = 'test/collection/hazards.test.ts';
const SHARD_TESTS = 'test/hazards/shard.test.ts';
const PURGE_TESTS = { testFile: 'test/engine/engine.test.ts', testName: 'is purged only after its grace' };

export const GUARDS: readonly Guard[] = [
  {
    hazard: 1,
    name: 'a claim publishes the tail that it replayed',
    file: 'storage/ledger/claim.ts',
    edits: [['[...manifest.sstables, ...added]', 'manifest.sstables']],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 2,
    name: 'a taker seals the lowest absent slot',
    file: 'storage/log/bucket-log-store.ts',
    edits: [['numberOfKey(highest.key) - MAX_SLOTS_IN_FLIGHT + 1', 'numberOfKey(highest.key) + 1']],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 2,
    name: 'a slot is acknowledged only after all before it',
    file: 'storage/log/log.ts',
    edits: [['if (batch.confirmed) this.extend', 'if (batch.confirmed) batch.resolve(), this.extend']],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 3,
    name: 'collection keeps seals',
    file: 'storage/collection/logs.ts',
    edits: [
      [
        'await objects.create(retiredKey(logId), new Uint8Array(0));',
        '$& await sweeper.delete((await objects.list(logPrefix(logId))).map(({ key }) => key));',
      ],
    ],
    testFile: COLLECTION_TESTS,
  },
  {
    hazard: 4,
    name: 'a manifest counts only if it is the newest',
    file: 'storage/store/versions.ts',
    edits: [[' && (await this.newestNumber()) === version.number', '']],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 4,
    name: 'collection marks only from a manifest that is still the newest',
    file: 'storage/collection/walk.ts',
    edits: [['version.number === (await versions.newestNumber())', 'true']],
    testFile: COLLECTION_TESTS,
  },
  {
    hazard: 5,
    name: 'a flush takes its replay position as it freezes the memtable',
    file: 'storage/engine/maintenance.ts',
    edits: [['commit(edit(outputs), mark)', 'commit(edit(outputs), mark && this.ledger.mark())']],
    testFile: SHARD_TESTS,
  },
  {
    hazard: 5,
    name: 'replayed records must be consecutive',
    file: 'storage/ledger/tail.ts',
    edits: [['records[0].seq !== this.lastSeq + 1', 'false']],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 6,
    name: 'the log carries the high-water of the clock',
    file: 'storage/ledger/tail.ts',
    edits: [['Math.max(this.clockHighWater, clockHighWater)', 'this.clockHighWater']],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 6,
    name: 'the manifest carries it',
    file: 'storage/ledger/shard-ledger.ts',
    edits: [[', clockHighWater: this.clockHighWater', '']],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 6,
    name: 'timestamps start above it',
    file: 'compute/shard/hosted-shard.ts',
    edits: [['ledger.clockHighWater + 1', '0']],
    testFile: SHARD_TESTS,
  },
  {
    hazard: 6,
    name: 'a conditional write is stamped above what it read',
    file: 'compute/write/clock.ts',
    edits: [['compareInt64(current.newestTimestamp, timestamp) < 0', 'true']],
    testFile: SHARD_TESTS,
  },
  {
    hazard: 6,
    name: "a batch's part raises the clock above all that it took from it",
    file: 'compute/write/resolve.ts',
    edits: [['Math.max(timestamp, shard.nextTimestamp())', 'timestamp']],
    testFile: SHARD_TESTS,
  },
  {
    hazard: 7,
    name: 'only the durable prefix renews the lease',
    file: 'storage/log/log.ts',
    edits: [['if (batch.confirmed) this.extend', 'if (batch.confirmed) this.lease.renew(batch.attempt), this.extend']],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 7,
    name: 'no probe is sent while a write is outstanding',
    file: 'storage/log/log.ts',
    edits: [
      ['if (this.pending.length > 0) await', 'if (false) await'],
      ['.isSealed(this.durableSlots)', '.isSealed(this.nextSlot)'],
    ],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 8,
    name: 'the lease runs from when a slot was first sent',
    file: 'storage/log/log.ts',
    edits: [['this.lease.renew(batch.attempt)', 'this.lease.renew(this.lease.attempt())']],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 8,
    name: 'the lease runs from when a probe was sent',
    file: 'storage/log/log.ts',
    edits: [['this.lease.renew(attempt)', 'this.lease.renew(this.lease.attempt())']],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 9,
    name: 'a taker waits before it claims',
    file: 'storage/ledger/claim.ts',
    edits: [['await seal.outlast(owner.leaseMs);', '']],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 9,
    name: "a taker waits for the owner's lease, not for its own",
    file: 'storage/ledger/claim.ts',
    edits: [['seal.outlast(owner.leaseMs)', 'seal.outlast(log.settings.leaseMs)']],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 10,
    name: 'reads stop before a release is sent',
    file: 'storage/ledger/shard-ledger.ts',
    edits: [["this.phase === 'serving' && this.log.leaseHeld()", 'this.log.leaseHeld()']],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 11,
    name: 'the wall clock ends a lease too',
    file: 'storage/log/lease.ts',
    edits: [[', runtime.wallMs() - proof.wallMs', '']],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 12,
    name: 'a node that gives up on a slot ends its log',
    file: 'storage/log/log.ts',
    edits: [['this.abandon(error as Error);\n      return;', 'batch.reject(error); batch.confirmed = true;']],
    testFile: LEDGER_TESTS,
    testName: 'H12: when the slot',
  },
  {
    hazard: 13,
    name: 'a flush commits only once the log has its records',
    file: 'storage/ledger/shard-ledger.ts',
    edits: [['await mark?.durable;', '']],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 14,
    name: 'a claim that meets a conflict starts again, and does not rebase',
    file: 'storage/ledger/claim.ts',
    edits: [
      [
        'const version = manifests.draft(newest ?? ORIGIN, { ...recovered, epoch, owner });',
        `const base = await manifests.newest();
        const sstables = [...(base?.body.sstables ?? []), ...recovered.sstables.slice(found.sstables.length)];
        const version = manifests.draft(base ?? ORIGIN, { ...recovered, epoch, owner, sstables });`,
      ],
    ],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 14,
    name: 'replay starts at a record, not at a slot',
    file: 'storage/ledger/tail.ts',
    edits: [
      ['seq > this.manifest.lastSeq', 'true'],
      ['records[0].seq !== this.lastSeq + 1', 'false'],
    ],
    testFile: LEDGER_TESTS,
  },
  {
    hazard: 15,
    name: 'a write that waited on a lost log has an unknown outcome',
    file: 'storage/log/log.ts',
    edits: [["new StorageError('outcome_unknown'", "new StorageError('not_admitted'"]],
    testFile: SHARD_TESTS,
  },
  {
    hazard: 15,
    name: 'an unknown outcome is told as a write timeout',
    file: 'compute/shard/failures.ts',
    edits: [["outcome_unknown: ['write_timeout'", "outcome_unknown: ['unavailable'"]],
    testFile: SHARD_TESTS,
  },
  {
    hazard: 16,
    name: 'a deletion is kept for its grace',
    file: 'storage/rows/reconcile.ts',
    edits: [['deletedAt < purge.deletedBefore', 'true']],
    ...PURGE_TESTS,
  },
  {
    hazard: 16,
    name: 'a deletion is kept while another run has something as old',
    file: 'storage/engine/shard-tree.ts',
    edits: [['...runs.map(({ summary }) => summary.oldestTimestamp),', '']],
    ...PURGE_TESTS,
  },
  {
    hazard: 16,
    name: 'or while a memtable has',
    file: 'storage/engine/shard-tree.ts',
    edits: [['[this.active, ...this.frozen].map', '[].map']],
    ...PURGE_TESTS,
  },
  {
    hazard: 17,
    name: 'an expired cell is kept as a deletion is',
    file: 'storage/rows/reconcile.ts',
    edits: [[' && isPurged(this.purge, stamp, stamp.expiresAt - stamp.ttl)', '']],
    ...PURGE_TESTS,
  },
  {
    hazard: 17,
    name: 'so is a run that has expired whole',
    file: 'storage/compaction/policy.ts',
    edits: [[', ...older.map((other) => endsAt(other.summary))', '']],
    testFile: 'test/engine/compaction.test.ts',
    testName: 'an expired run stays',
  },
  {
    hazard: 19,
    name: 'a truncated table gets a new id',
    file: 'cql/schema/ddl/tables.ts',
    edits: [['{ ...table, id: nextId++, indexes', '{ ...table, indexes']],
    testFile: SHARD_TESTS,
  },
  {
    hazard: 19,
    name: 'a compaction publishes nothing of a table that has gone meanwhile',
    file: 'storage/engine/maintenance.ts',
    edits: [['outputs.filter(({ tableId }) => this.context.rules(tableId) !== null)', 'outputs']],
    testFile: SHARD_TESTS,
  },
  {
    hazard: 20,
    name: 'an upload that its owner may yet publish is kept',
    file: 'storage/collection/sstables.ts',
    edits: [['Number(counter) < owner.settledBelow', 'true']],
    testFile: COLLECTION_TESTS,
  },
  {
    hazard: 20,
    name: "so is a taker's",
    file: 'storage/collection/sstables.ts',
    edits: [['Number(itsEpoch) < epoch', 'true']],
    testFile: COLLECTION_TESTS,
  },
  {
    hazard: 21,
    name: 'what is settled is judged by the manifest that was marked',
    file: 'storage/collection/collector.ts',
    edits: [
      [
        'const keys = await this.keysUnder(prefix);',
        '$& const manifests = [(await manifestsOf(this.objects, this.runtime, root.shardId).newest())?.body];',
      ],
    ],
    testFile: COLLECTION_TESTS,
    testName: 'H21: what is published',
  },
  {
    hazard: 21,
    name: 'an object is kept for any shard that refers to it',
    file: 'storage/collection/collector.ts',
    edits: [['needed.get(root.shardId) ?? new Set()', 'new Set(this.marks.get(root.shardId)?.keys)']],
    testFile: COLLECTION_TESTS,
  },
  {
    hazard: 21,
    name: 'a pass that cannot mark deletes nothing',
    file: 'storage/collection/collector.ts',
    edits: [['await this.mark(roots);', 'await this.mark(roots).catch(() => undefined);']],
    testFile: COLLECTION_TESTS,
  },
  {
    hazard: 22,
    name: "collection stays below the owner's floor",
    file: 'storage/collection/logs.ts',
    edits: [['Math.min(floor, highest - MAX_SLOTS_IN_FLIGHT)', 'highest - MAX_SLOTS_IN_FLIGHT']],
    testFile: COLLECTION_TESTS,
  },
  {
    hazard: 22,
    name: 'the floor covers claims that are on their way',
    file: 'storage/ledger/claim.ts',
    edits: [
      ['log.join(stream, options.onLost);', ''],
      ['return new ShardLedger(', 'log.join(stream, options.onLost); $&'],
    ],
    testFile: COLLECTION_TESTS,
  },
];

/** The source of the guard's file, without the guard. */
export function takeOut({ file, edits }: Guard, source: string): string {
  return edits.reduce((edited, [text, replacement]) => {
    if (edited.split(text).length !== 2) throw new Error(`${file} does not have this exactly once: ${text}`);
    return edited.replace(text, replacement);
  }, source);
}
