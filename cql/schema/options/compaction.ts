import {
  BOOLEAN_RULE,
  checkSettings,
  choiceRule,
  findClass,
  integerRule,
  misconfigured,
  numberRule,
  patternRule,
  type Rules,
  type Settings,
  settingsOf,
  without,
} from './values.ts';

const PACKAGE = 'org.apache.cassandra.db.compaction';

const NOT_NEGATIVE = numberRule('a number that is not negative', (value) => value >= 0);
const SIZE = patternRule("a size, such as '100MiB'", /^\d+(\.\d+)? ?([kKMGTP]i?)?B$/);
const SCALING = patternRule(
  "a list such as 'T4, L10, N'",
  /^ *(N|[LT]\d+|[+-]?\d+)( *, *(N|[LT]\d+|[+-]?\d+)){0,99} *$/,
);

const EVERY_STRATEGY: Rules = {
  enabled: BOOLEAN_RULE,
  log_all: BOOLEAN_RULE,
  only_purge_repaired_tombstones: BOOLEAN_RULE,
  provide_overlapping_tombstones: choiceRule('NONE', 'ROW', 'CELL'),
  tombstone_compaction_interval: integerRule(0, Number.MAX_SAFE_INTEGER),
  tombstone_threshold: NOT_NEGATIVE,
  unchecked_tombstone_compaction: BOOLEAN_RULE,
};

const SIZE_TIERED: Rules = {
  bucket_high: NOT_NEGATIVE,
  bucket_low: NOT_NEGATIVE,
  max_threshold: integerRule(2),
  min_sstable_size: integerRule(0, Number.MAX_SAFE_INTEGER),
  min_threshold: integerRule(2),
};

const EXPIRY: Rules = {
  expired_sstable_check_frequency_seconds: integerRule(0),
  unsafe_aggressive_sstable_expiration: BOOLEAN_RULE,
};

const STRATEGIES: Record<string, Rules> = {
  SizeTieredCompactionStrategy: SIZE_TIERED,
  LeveledCompactionStrategy: {
    ...SIZE_TIERED,
    fanout_size: integerRule(1),
    single_sstable_uplevel: BOOLEAN_RULE,
    sstable_size_in_mb: integerRule(1),
  },
  TimeWindowCompactionStrategy: {
    ...SIZE_TIERED,
    ...EXPIRY,
    compaction_window_size: integerRule(1),
    compaction_window_unit: patternRule('MINUTES, HOURS or DAYS', /^(MINUTES|HOURS|DAYS)$/),
    timestamp_resolution: patternRule('a unit from NANOSECONDS to SECONDS', /^(NANO|MICRO|MILLI)?SECONDS$/),
  },
  UnifiedCompactionStrategy: {
    ...EXPIRY,
    base_shard_count: integerRule(1),
    flush_size_override: SIZE,
    max_sstables_to_compact: integerRule(0),
    min_sstable_size: SIZE,
    overlap_inclusion_method: choiceRule('NONE', 'SINGLE', 'TRANSITIVE'),
    scaling_parameters: SCALING,
    sstable_growth: patternRule('a fraction or a percentage', /^(0?\.\d+|0|1(\.0*)?|\d{1,3}(\.\d+)? ?%)$/),
    target_sstable_size: SIZE,
  },
};

export const DEFAULT_COMPACTION: Settings = { class: `${PACKAGE}.UnifiedCompactionStrategy`, scaling_parameters: 'T4' };

export function isLeveled(compaction: Settings): boolean {
  return compaction.class === `${PACKAGE}.LeveledCompactionStrategy`;
}

export function compactionOf(given: ReadonlyMap<string, string>): Settings {
  const { shortName, fullName, entry: rules } = findClass(given.get('class'), PACKAGE, STRATEGIES, 'compaction');
  checkSettings(without(given, 'class'), { ...EVERY_STRATEGY, ...rules }, shortName);
  const thresholds: Settings = 'min_threshold' in rules ? { max_threshold: '32', min_threshold: '4' } : {};
  const settings = settingsOf([...Object.entries(thresholds), ...given, ['class', fullName]]);
  if (Number(settings.min_threshold) > Number(settings.max_threshold)) {
    throw misconfigured(`'min_threshold' of compaction may not exceed 'max_threshold', ${settings.max_threshold}`);
  }
  if (Number(settings.bucket_low ?? 0.5) >= Number(settings.bucket_high ?? 1.5)) {
    throw misconfigured("'bucket_low' of compaction must be less than 'bucket_high'");
  }
  return settings;
}
