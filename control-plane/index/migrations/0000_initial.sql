CREATE TABLE `branches` (
	`id` text PRIMARY KEY NOT NULL,
	`tenant` text NOT NULL,
	`sourceId` text NOT NULL,
	`sourceName` text NOT NULL,
	`atMs` integer NOT NULL,
	`heldHorizonMs` integer NOT NULL,
	`state` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `horizons` (
	`id` integer PRIMARY KEY NOT NULL,
	`asOfMs` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `keyspaces` (
	`id` text PRIMARY KEY NOT NULL,
	`tenant` text NOT NULL,
	`outline` text NOT NULL,
	`retentionSeconds` integer NOT NULL,
	`storageTier` text NOT NULL,
	`createdAtMs` integer NOT NULL,
	`keptFromMs` integer NOT NULL,
	`changedAtMs` integer NOT NULL,
	`droppedAtMs` integer
);
--> statement-breakpoint
CREATE INDEX `keyspacesByTenant` ON `keyspaces` (`tenant`);--> statement-breakpoint
CREATE TABLE `logs` (
	`id` text PRIMARY KEY NOT NULL,
	`nodeId` text NOT NULL,
	`sealedAtMs` integer
);
--> statement-breakpoint
CREATE TABLE `nodes` (
	`id` text PRIMARY KEY NOT NULL,
	`startedAtMs` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `pastSchemas` (
	`keyspaceId` text NOT NULL,
	`version` integer NOT NULL,
	`untilMs` integer NOT NULL,
	`outline` text NOT NULL,
	`objects` text NOT NULL,
	PRIMARY KEY(`keyspaceId`, `version`)
);
--> statement-breakpoint
CREATE TABLE `schemaObjects` (
	`keyspaceId` text NOT NULL,
	`key` text NOT NULL,
	`definition` text,
	PRIMARY KEY(`keyspaceId`, `key`)
);
--> statement-breakpoint
CREATE TABLE `shardSizes` (
	`shardId` text PRIMARY KEY NOT NULL,
	`storedBytes` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `shards` (
	`id` text PRIMARY KEY NOT NULL,
	`keyspaceId` text NOT NULL,
	`firstToken` text NOT NULL,
	`lastToken` text NOT NULL,
	`collectedAtMs` integer
);
--> statement-breakpoint
CREATE INDEX `shardsByKeyspace` ON `shards` (`keyspaceId`);--> statement-breakpoint
CREATE TABLE `signingKeys` (
	`id` text PRIMARY KEY NOT NULL,
	`publicKey` text NOT NULL,
	`privateKey` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `stores` (
	`id` text PRIMARY KEY NOT NULL,
	`purpose` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `tenants` (
	`id` text PRIMARY KEY NOT NULL,
	`createdAtMs` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `tokens` (
	`id` text PRIMARY KEY NOT NULL,
	`tenant` text,
	`role` text NOT NULL,
	`issuedAtMs` integer NOT NULL,
	`expiresAtMs` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `usageHours` (
	`tenant` text NOT NULL,
	`startMs` integer NOT NULL,
	`keyspaceId` text NOT NULL,
	`keyspace` text NOT NULL,
	`readUnits` integer NOT NULL,
	`writeUnits` integer NOT NULL,
	`storedBytes` integer NOT NULL,
	PRIMARY KEY(`tenant`, `startMs`, `keyspaceId`)
);
