// Package store is the service's database, in SQL that SQLite and PostgreSQL both accept.
// Times are milliseconds since 1970 by the instances' own clocks.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // The embedded database.
)

const postgresConnections = 12

// Store is an open database with River's tables and ours.
type Store struct {
	Queries
	DB     *sql.DB
	Driver riverdriver.Driver[*sql.Tx]
	// Shared says that other instances may be using it.
	Shared bool
}

// Queries run on the database or in a transaction.
type Queries struct {
	db interface {
		ExecContext(context.Context, string, ...any) (sql.Result, error)
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
		QueryRowContext(context.Context, string, ...any) *sql.Row
	}
}

// Connect opens the PostgreSQL at address, or without one a file in dir, and brings its tables up to date.
func Connect(ctx context.Context, dir, address string) (*Store, error) {
	open := openSQLite
	if address != "" {
		open, dir = openPostgres, address
	}
	s, err := open(dir)
	if err != nil {
		return nil, err
	}
	s.db = s.DB
	if err := s.migrate(ctx, migrations()); err != nil {
		return nil, errors.Join(fmt.Errorf("preparing the database: %w", err), s.DB.Close())
	}
	return s, nil
}

func openSQLite(dir string) (*Store, error) {
	// A stored job outlives a kill. A power cut may lose the last ones, which the catch-up at start then finds.
	file := url.URL{Path: filepath.ToSlash(filepath.Join(dir, "vetdiff.db"))}
	const options = "?_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)" +
		"&_txlock=immediate"
	db, err := sql.Open("sqlite", "file:"+file.EscapedPath()+options)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return &Store{DB: db, Driver: riversqlite.New(db)}, nil
}

func openPostgres(address string) (*Store, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil || !strings.HasPrefix(address, "postgres") {
		// The library's message could repeat the password.
		return nil, errors.New("the database's address must look like postgres://USER@HOST/NAME")
	}
	db := stdlib.OpenDB(*config)
	db.SetMaxOpenConns(postgresConnections)
	db.SetMaxIdleConns(postgresConnections)
	return &Store{DB: db, Driver: riverdatabasesql.New(db), Shared: true}, nil
}

// InTx runs the work in one transaction.
func (s *Store) InTx(ctx context.Context, work func(*sql.Tx, Queries) error) error {
	tx, err := s.DB.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(tx, Queries{tx}); err != nil {
		return err
	}
	return tx.Commit()
}

func (q Queries) exec(ctx context.Context, query string, args ...any) error {
	_, err := q.db.ExecContext(ctx, query, args...)
	return err
}

// found turns the lack of a row into false.
func found(err error) (bool, error) {
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}

// list reads each row into an item, through the fields that it names.
func list[Item any](
	ctx context.Context, q Queries, fields func(*Item) []any, query string, args ...any,
) (items []Item, _ error) {
	rows, err := q.db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var item Item
		if err := rows.Scan(fields(&item)...); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, rows.Err()
}
