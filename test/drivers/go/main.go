// Exercises the stock Go driver, with its default settings. Usage: go run . PORT
package main

import (
	"fmt"
	"log"
	"os"
	"reflect"

	gocql "github.com/apache/cassandra-gocql-driver/v2"
)

type place struct {
	City string `cql:"city"`
	Zip  int    `cql:"zip"`
}

const insert = "INSERT INTO golang.events (k, c, tags, at) VALUES (?, ?, ?, ?)"

func must(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func expect(what string, actual, expected any) {
	if !reflect.DeepEqual(actual, expected) {
		log.Panicf("%s: expected %v, got %v", what, expected, actual)
	}
}

func connect() *gocql.Session {
	session, err := gocql.NewCluster("127.0.0.1:" + os.Args[1]).CreateSession()
	must(err)
	return session
}

func main() {
	session := connect()
	defer session.Close()
	for _, cql := range []string{
		"DROP KEYSPACE IF EXISTS golang",
		"CREATE KEYSPACE golang WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
		"CREATE TYPE golang.place (city text, zip int)",
		`CREATE TABLE golang.events (k text, c int, tags set<text>, at frozen<place>, PRIMARY KEY (k, c))
			WITH CLUSTERING ORDER BY (c DESC)`,
	} {
		must(session.Query(cql).Exec())
	}
	checkMetadata()
	checkPaging(session)
	checkBatches(session)
	checkConditions(session)
}

// An open session learns of a schema change a second later, so this one connects anew.
func checkMetadata() {
	session := connect()
	defer session.Close()
	keyspace, err := session.KeyspaceMetadata("golang")
	must(err)
	table := keyspace.Tables["events"]
	expect("partition key", table.PartitionKey[0].Name, "k")
	expect("clustering order", table.ClusteringColumns[0].ClusteringOrder, "desc")
	expect("type of tags", table.Columns["tags"].Type.Type(), gocql.TypeSet)
	expect("fields", keyspace.UserTypes["place"].FieldNames, []string{"city", "zip"})
}

func checkPaging(session *gocql.Session) {
	for c := 0; c < 25; c++ {
		must(session.Query(insert, "山", c, []string{"tag"}, place{"Oslo", c}).Exec())
	}
	rows := session.Query("SELECT at FROM golang.events WHERE k = ?", "山").PageSize(10).Iter()
	expect("first page", rows.NumRows(), 10)
	next := 24
	for at := (place{}); rows.Scan(&at); next-- {
		expect("row", at, place{"Oslo", next})
	}
	must(rows.Close())
	expect("last row", next, -1)
}

func checkBatches(session *gocql.Session) {
	for _, kind := range []gocql.BatchType{gocql.LoggedBatch, gocql.UnloggedBatch} {
		batch := session.Batch(kind)
		for _, key := range []string{"one", "two"} {
			batch.Query(insert, fmt.Sprint(key, kind), 1, nil, place{})
		}
		must(batch.Exec())
	}
	var count int
	must(session.Query("SELECT count(*) FROM golang.events").Scan(&count))
	expect("count", count, 29)
}

func checkConditions(session *gocql.Session) {
	const claim = "INSERT INTO golang.events (k, c, tags) VALUES ('claim', 0, ?) IF NOT EXISTS"
	applied, err := session.Query(claim, []string{"first"}).MapScanCAS(map[string]any{})
	must(err)
	expect("first claim", applied, true)
	existing := map[string]any{}
	applied, err = session.Query(claim, []string{"second"}).MapScanCAS(existing)
	must(err)
	expect("second claim", applied, false)
	expect("existing tags", existing["tags"], []string{"first"})
}
