import { formatDouble } from './format.ts';
import {
  checkSettings,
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

const PACKAGE = 'org.apache.cassandra.io.compress';

const EVERY_COMPRESSOR: Rules = {
  chunk_length_in_kb: {
    wanted: 'a power of two below 2097152',
    accepts: (text) => /^\d+$/.test(text) && Number.isInteger(Math.log2(Number(text))) && Number(text) < 2 ** 21,
  },
  min_compress_ratio: numberRule('0, or at least 1', (ratio) => ratio === 0 || ratio >= 1),
};

const COMPRESSORS: Record<string, Rules> = {
  LZ4Compressor: {
    lz4_compressor_type: patternRule("'fast' or 'high'", /^(fast|high)$/),
    lz4_high_compressor_level: integerRule(1, 17),
  },
  SnappyCompressor: {},
  DeflateCompressor: {},
  ZstdCompressor: { compression_level: integerRule(-131_072, 22) },
  NoopCompressor: {},
};

export const DEFAULT_COMPRESSION: Settings = { chunk_length_in_kb: '16', class: `${PACKAGE}.LZ4Compressor` };

export function compressionOf(given: ReadonlyMap<string, string>): Settings {
  const settings = without(given, 'enabled');
  if (given.size === 0 || (given.get('enabled') ?? 'true').toLowerCase() !== 'true') {
    if (settings.size > 0) throw misconfigured("Compression that is not 'enabled' takes no other setting");
    return { enabled: 'false' };
  }
  const { shortName, fullName, entry: rules } = findClass(settings.get('class'), PACKAGE, COMPRESSORS, 'compression');
  checkSettings(without(settings, 'class'), { ...EVERY_COMPRESSOR, ...rules }, shortName);
  const ratio = Number(settings.get('min_compress_ratio') ?? 0);
  if (ratio === 0) settings.delete('min_compress_ratio');
  else settings.set('min_compress_ratio', formatDouble(ratio));
  return settingsOf([...Object.entries(DEFAULT_COMPRESSION), ...settings, ['class', fullName]]);
}
