import { Argument, Option, program } from 'commander';
import { SATURATING } from '../bench/measure.ts';
import { large } from './large.ts';
import { queue, wide } from './partitions.ts';
import { S3_LATENCY, slowStore } from './slow-store.ts';
import { type Settings, Subject } from './subject.ts';

const GB = 1e9;
/** A commit to a bucket takes so long that only thousands of writers keep a node busy. */
const BUCKET_WRITERS = 16_384;

interface Scenario {
  readonly title: string;
  run(subject: Subject, scale: number, writers: number): Promise<void>;
}

const SCENARIOS: Record<string, Scenario> = {
  large: {
    title: '5 GB, loaded, read, scanned, compacted and branched',
    run: (subject, scale, writers) => large(subject, 5 * GB * scale, writers),
  },
  wide: { title: 'A partition of 1 GB, sliced both ways', run: (subject, scale) => wide(subject, GB * scale) },
  queue: { title: 'A queue behind a million tombstones', run: (subject, scale) => queue(subject, 1e6 * scale) },
  slow: {
    title: "0.4 GB on a bucket with S3's latency (needs --store s3)",
    run: (subject, scale, writers) => slowStore(subject, 0.4 * GB * scale, writers),
  },
};

const options = program
  .name('npm run scale --')
  .description(
    [
      'Measures the storage engine at scale. Needs Linux.',
      ...Object.entries(SCENARIOS).map(([name, { title }]) => `${name}: ${title}`),
    ].join('\n'),
  )
  .addArgument(new Argument('<scenarios...>').choices(Object.keys(SCENARIOS)))
  .addOption(
    new Option('--store <kind>', 's3 is the MinIO at EBBDB_TEST_S3_ENDPOINT')
      .choices(['folder', 's3'])
      .default('folder'),
  )
  .option('--scale <factor>', 'multiplies every size', Number, 1)
  .option('--dir <folder>', 'where the data goes', '/var/tmp')
  .option('--node-args <flags>', "for EbbDB's process, as in --node-args='--cpu-prof'", '')
  .parse()
  .opts<Pick<Settings, 'store' | 'dir'> & { scale: number; nodeArgs: string }>();

if (!(options.scale > 0)) program.error('Give --scale a number above 0');
if (program.args.includes('slow') && options.store !== 's3') program.error('The scenario slow needs --store s3');
const settings = { ...options, nodeArgs: options.nodeArgs.split(' ').filter((flag) => flag !== '') };
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

for (const name of program.args) {
  console.log(`${SCENARIOS[name].title}: scale ${options.scale}, store ${options.store}`);
  const subject = await Subject.start(settings, name === 'slow' ? S3_LATENCY : undefined);
  try {
    await SCENARIOS[name].run(subject, options.scale, options.store === 's3' ? BUCKET_WRITERS : SATURATING);
  } finally {
    await subject.close();
  }
}
