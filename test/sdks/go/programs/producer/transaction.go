package main

import (
	"context"
	"database/sql"

	"github.com/jackc/pgx/v5"
	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/lib/pq"

	"leasehold"
)

const insertOrder = "insert into orders default values"

// Without a commit, the end of the process rolls back.
func (o order) transaction(ctx context.Context, client *leasehold.Client) any {
	if o.Handle == "pgx" {
		return o.inPgx(ctx, client)
	}
	tx, err := o.open().BeginTx(ctx, nil)
	check(err)
	_, err = tx.ExecContext(ctx, insertOrder)
	check(err)
	answer := o.store(ctx, client.WithTx(tx))
	if o.Commit {
		check(tx.Commit())
	}
	return answer
}

// store enqueues the order's jobs in bulk, or the invoice if it has none.
func (o order) store(ctx context.Context, client *leasehold.Client) any {
	if len(o.Jobs) > 0 {
		return o.bulk(ctx, client)
	}
	return o.invoice(ctx, client)
}

func (o order) open() *sql.DB {
	if o.Handle == "database/sql on pgx" {
		db, err := sql.Open("pgx", o.DatabaseURL)
		check(err)
		return db
	}
	config, err := pq.NewConfig(o.DatabaseURL)
	check(err)
	config.SSLMode = pq.SSLModeDisable
	connector, err := pq.NewConnectorConfig(config)
	check(err)
	return sql.OpenDB(connector)
}

func (o order) inPgx(ctx context.Context, client *leasehold.Client) any {
	connection, err := pgx.Connect(ctx, o.DatabaseURL)
	check(err)
	tx, err := connection.Begin(ctx)
	check(err)
	_, err = tx.Exec(ctx, insertOrder)
	check(err)
	answer := o.store(ctx, leasehold.WithPgxTx(client, tx))
	if o.Commit {
		check(tx.Commit(ctx))
	}
	return answer
}
