#!/usr/bin/env node
import { Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_DATACENTER } from '../../cql/system/state.ts';
import manifest from '../../package.json' with { type: 'json' };
import { OperatorError } from '../process/operator-error.ts';
import { branch, maintain, showStatus, showUsage } from './clients.ts';
import type { DevSettings } from './dev.ts';

const MAX_PORT = 65_535;
const MAX_SHARDS = 256;
const MAX_DISK_CACHE_MIB = 262_144;

const program = new Command('ebbdb').description(manifest.description).version(manifest.version);

program
  .command('dev')
  .description('run the whole database in this process, for development')
  .addOption(dataSetting())
  .addOption(setting('--store <url>', 'a folder or s3://bucket/prefix (default: "store" in the data folder)'))
  .addOption(setting('--host <address>', 'where the ports that ask for a token listen').default('127.0.0.1'))
  .addOption(
    setting('--passwordless-host <address>', 'where the CQL port with no password listens (default: loopback)'),
  )
  .addOption(portSetting('--http-port <port>', 'the HTTP API', 8080))
  .addOption(portSetting('--cql-port <port>', 'CQL with no password', 9042))
  .addOption(portSetting('--cql-auth-port <port>', 'CQL with a token', 9142))
  .addOption(setting('--shards <count>', 'shards of a new keyspace').argParser(wholeNumber(1, MAX_SHARDS)).default(1))
  .addOption(
    setting('--disk-cache-mib <size>', 'how much of a bucket to keep in the data folder; 0 for none')
      .argParser(wholeNumber(0, MAX_DISK_CACHE_MIB))
      .default(2048),
  )
  .addOption(setting('--datacenter <name>', 'the datacenter that drivers are told of').default(DEFAULT_DATACENTER))
  .action(async (settings: DevSettings) => {
    // Loaded only here, so that the other commands start at once.
    const { runDev } = await import('./dev.ts');
    await runDev(settings);
  });

client('status', 'list the shards of each keyspace').option('--json', 'print the reply as JSON').action(showStatus);

client('flush', 'write memtables to the store')
  .argument('[keyspaces...]', 'by default, all of them')
  .action((keyspaces, settings) => maintain('flush', keyspaces, settings));

client('compact', 'merge SSTables')
  .argument('[keyspaces...]', 'by default, all of them')
  .action((keyspaces, settings) => maintain('compact', keyspaces, settings));

client('branch', "make a new keyspace that holds another's data, as of now or an earlier time")
  .argument('<source>', 'a keyspace, which may have been dropped since')
  .argument('<name>', 'of the new keyspace')
  .option('--at <time>', 'ISO 8601 with a time zone (default: now)')
  .option('--json', 'print the reply as JSON')
  .action(branch);

client('usage', 'show read units, write units and stored bytes')
  .option('--from <time>', 'ISO 8601 (default: the start of this month)')
  .option('--to <time>', 'ISO 8601 (default: the end of this month)')
  .option('--json', 'print the reply as JSON, with its hourly series')
  .action(showUsage);

program
  .command('verify')
  .description('check every object that a store or a backup needs; exits with 2 if any is damaged or missing')
  .addOption(setting('--store <url>', 'a folder or s3://bucket/prefix').makeOptionMandatory())
  .action(async (settings) => (await import('./stores.ts')).runVerify(settings));

program
  .command('backup')
  .description('copy a consistent cut of a store, which may be in use, sending only what is new')
  .addOption(setting('--store <url>', 'a folder or s3://bucket/prefix').makeOptionMandatory())
  .requiredOption('--to <url>', "an empty place, or one that holds this store's backups", notEmpty)
  .action(async (settings) => (await import('./stores.ts')).runBackup(settings));

program
  .command('restore')
  .description('make a working store from a backup')
  .requiredOption('--from <url>', 'where the backups are', notEmpty)
  .addOption(setting('--store <url>', 'an empty folder or s3://bucket/prefix').makeOptionMandatory())
  .option('--backup <number>', 'which one (default: the newest)', wholeNumber(1, Number.MAX_SAFE_INTEGER))
  .action(async (settings) => (await import('./stores.ts')).runRestore(settings));

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof OperatorError)) throw error;
  program.error(`error: ${error.message}`);
}

function client(name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .addOption(dataSetting())
    .addOption(setting('--url <url>', 'the HTTP API (default: from dev.json in the data folder)'))
    .addOption(setting('--token <jwt>', "a tenant's token (default: from dev.json)"));
}

/** A flag that can also be given as a variable: `--http-port` as EBBDB_HTTP_PORT. */
function setting(flags: string, description: string): Option {
  const option = new Option(flags, description).argParser(notEmpty);
  return option.env(`EBBDB_${option.name().toUpperCase().replaceAll('-', '_')}`);
}

function dataSetting(): Option {
  return setting('--data <folder>', 'where local files go').default('.ebbdb');
}

function portSetting(flags: string, purpose: string, port: number): Option {
  return setting(flags, `${purpose}; 0 picks a free port`).argParser(wholeNumber(0, MAX_PORT)).default(port);
}

/** An empty host would mean every interface, and an empty folder the current one. */
function notEmpty(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('Give it a value, or leave it out.');
  return text;
}

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}
