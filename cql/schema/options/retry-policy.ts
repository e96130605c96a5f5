import { misconfigured } from './values.ts';

/** The normal form of `speculative_retry` and `additional_write_policy`. */
export function retryPolicyOf(text: string, option: string): string {
  const upperCase = text.toUpperCase();
  if (upperCase === 'ALWAYS') return upperCase;
  if (upperCase === 'NEVER' || upperCase === 'NONE') return 'NEVER';
  const policy = percentile(upperCase) ?? fixed(upperCase) ?? hybrid(upperCase);
  if (policy !== null) return policy;
  throw misconfigured(
    `Option ${option} is like '99p' (between 0 and 100), '50ms', 'MAX(99p,50ms)', 'ALWAYS' or 'NEVER', not '${text}'`,
  );
}

function percentile(text: string): string | null {
  const value = Number(/^([\d.]+)P(ERCENTILE)?$/.exec(text)?.[1]);
  return value > 0 && value < 100 ? `${Number(value.toFixed(4))}p` : null;
}

function fixed(text: string): string | null {
  const value = Number(/^([\d.]+)MS$/.exec(text)?.[1]);
  return value >= 0 && value < 2 ** 31 ? `${Math.trunc(value)}ms` : null;
}

function hybrid(text: string): string | null {
  const parts = /^(MIN|MAX)\(([^,]+),([^,]+)\)$/.exec(text);
  if (parts === null) return null;
  const [first, second] = [parts[2].trim(), parts[3].trim()];
  const share = percentile(first) ?? percentile(second);
  const delay = fixed(first) ?? fixed(second);
  return share === null || delay === null ? null : `${parts[1]}(${share},${delay})`;
}
