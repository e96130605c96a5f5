import { invalid } from '../../errors.ts';
import { checkSettings, findClass, integerRule, misconfigured, type Settings, settingsOf, without } from './values.ts';

export const STRATEGY_PACKAGE = 'org.apache.cassandra.locator';

const FACTOR = 'replication_factor';
const FACTOR_RULE = integerRule(0);

type Factors = ReadonlyMap<string, string>;
type Strategy = (given: Factors, previous: Factors, datacenter: string) => Factors;

const STRATEGIES: Record<string, Strategy> = {
  SimpleStrategy(given, previous) {
    checkSettings(given, { [FACTOR]: FACTOR_RULE }, 'SimpleStrategy');
    return new Map([[FACTOR, given.get(FACTOR) ?? previous.get(FACTOR) ?? '1']]);
  },

  NetworkTopologyStrategy(given, previous, datacenter) {
    checkSettings(given, Object.fromEntries([...given.keys()].map((name) => [name, FACTOR_RULE])), 'replication');
    const everywhere = given.size === 0 ? (previous.get(FACTOR) ?? '1') : given.get(FACTOR);
    const implied = everywhere === undefined ? [] : [[datacenter, everywhere] as const, ...previous];
    const factors = [...without(new Map([...implied, ...given]), FACTOR)].filter(([, factor]) => factor !== '0');
    if (factors.length === 0) throw misconfigured(`Give one datacenter a replica, as in '${datacenter}': 1`);
    return new Map(factors);
  },
};

/** The stored form of a keyspace's `replication`. It is kept for clients to read; the bucket does the replicating. */
export function replicationOf(given: ReadonlyMap<string, string>, previous: Settings, datacenter: string): Settings {
  const className = given.get('class');
  if (className === 'LocalStrategy' || className === `${STRATEGY_PACKAGE}.LocalStrategy`) {
    throw invalid('LocalStrategy is for system keyspaces; use SimpleStrategy or NetworkTopologyStrategy');
  }
  const { fullName, entry: strategy } = findClass(className, STRATEGY_PACKAGE, STRATEGIES, 'replication');
  const factors = strategy(without(given, 'class'), without(new Map(Object.entries(previous)), 'class'), datacenter);
  return settingsOf([['class', fullName], ...factors]);
}

export function replicationWarnings(replication: Settings): string[] {
  const datacenters = Object.keys(replication).length - 1;
  if (datacenters < 2) return [];
  return [
    `Replication names ${datacenters} datacenters, but the data lives in one bucket, which does its own replicating`,
  ];
}
