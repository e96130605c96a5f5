CREATE TABLE `keyspaces` (
	`id` text PRIMARY KEY NOT NULL,
	`tenant` text NOT NULL,
	`outline` text NOT NULL,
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
CREATE TABLE `schemaObjects` (
	`keyspaceId` text NOT NULL,
	`key` text NOT NULL,
	`name` text NOT NULL,
	`definition` text,
	`droppedAtMs` integer,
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
	`lastToken` text NOT NULL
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
