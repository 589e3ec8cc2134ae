// Package webhook is the service that reviews every new request.
//
// A delivery only notes, in the request's row, that a look at it is owed, and enqueues a River job for
// the row's present turn in the same transaction. Only the present turn's job does any work.
// The worker takes a lease on the row, asks the forge for the newest head, reviews it in a child process
// and ends the turn; if more was asked meanwhile, it enqueues the next. A sweep starts a new turn where a
// worker died, long before River would rescue its job. A periodic catch-up covers lost deliveries.
//
// A repository's scan and an entry of a merge queue have such rows too, and are worked on in the same way.
// Reviews and scans store what they find in the inventory, which raises alerts and feeds the pages.
package webhook

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/riverqueue/river"
	"golang.org/x/net/netutil"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/connect"
	"github.com/vetdiff/vetdiff/integrations/webhook/alerts"
	"github.com/vetdiff/vetdiff/integrations/webhook/clones"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
)

const (
	// clientTimeout is as long as forges wait for an answer.
	clientTimeout  = 10 * time.Second
	maxConnections = 512
	maxHeaderBytes = 64 << 10
)

// ErrNoSecret is the refusal to start without one.
var ErrNoSecret = errors.New("VETDIFF_WEBHOOK_SECRET is not set; without it anyone could order reviews")

// connector returns the connection that serves a repository.
type connector func(ctx context.Context, repo string) (*forge.Connection, error)

// Config is all that the service needs.
type Config struct {
	Dialer *forge.Dialer
	// Env holds the token or the GitHub App.
	Env    connect.Env
	Secret string
	// AdminToken switches the pages and the API on.
	AdminToken string
	Policy     Policy
	// Alerts, if set, is told of each new secret and malicious package.
	Alerts *alerts.Receiver
	// Advisories, if set, lets a change in them start a scan of each repository's dependencies.
	Advisories Advisories
	// Version is the binary's. A new one scans each repository anew.
	Version string

	// Data is this instance's own folder. Database, if set, is a PostgreSQL address.
	Data, Database string
	CloneBytes     int64
	Workers        int
	// ReviewCommand starts a process that calls RunOrder.
	ReviewCommand []string
	Timing        Timing
	Log           *slog.Logger
}

// Timing holds the service's periods.
type Timing struct {
	// ReviewLimit is the most time for fetching and reviewing one request.
	ReviewLimit time.Duration
	// Lease is how long a dead worker keeps others from its request.
	Lease time.Duration
	// FirstRetry is the wait after a failed attempt. Later waits double.
	FirstRetry time.Duration
	CatchUp    time.Duration
	// Grace is how long running reviews get to finish at a stop.
	Grace time.Duration
}

// scanLimit is the most time for a scan, which may have all of a history to read.
func (t Timing) scanLimit() time.Duration { return 6 * t.ReviewLimit }

// DefaultTiming returns the periods that suit real forges.
func DefaultTiming() Timing {
	return Timing{
		ReviewLimit: 10 * time.Minute, Lease: 15 * time.Second, FirstRetry: 2 * time.Second, CatchUp: 15 * time.Minute,
		Grace: 20 * time.Second,
	}
}

type service struct {
	Config
	server  forge.Server
	connect connector
	store   *store.Store
	queue   *river.Client[*sql.Tx]
	clones  *clones.Cache
	metrics *metrics
	// largeBodies bounds the memory that deliveries can take before they are verified.
	largeBodies chan struct{}
	stopping    atomic.Bool
}

// Serve answers on the listener until the context ends, and then stops in good order.
func Serve(ctx context.Context, listener net.Listener, config Config) (err error) {
	if config.Secret == "" {
		return ErrNoSecret
	}
	s := &service{Config: config, server: config.Dialer.Server, largeBodies: make(chan struct{}, 2)}
	lock, err := s.lockData()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	if s.store, err = store.Connect(ctx, s.Data, s.Database); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.store.DB.Close()) }()
	if s.store.Shared {
		s.Dialer.Ledger = s.store
	}
	if s.connect, err = connectAs(s.Env, s.Dialer); err != nil {
		return err
	}
	if s.clones, err = clones.Open(filepath.Join(s.Data, "clones"), s.CloneBytes); err != nil {
		return err
	}
	s.metrics = newMetrics()
	if s.queue, err = s.newQueue(); err != nil {
		return err
	}
	return s.run(ctx, listener)
}

func (s *service) lockData() (lock *flock.Flock, err error) {
	if s.Data, err = filepath.Abs(s.Data); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(s.Data, 0o700); err != nil {
		return nil, err
	}
	lock = flock.New(filepath.Join(s.Data, "lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = fmt.Errorf("another instance is using %s; give each its own --data", s.Data)
	}
	return lock, err
}

func (s *service) run(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// Each instance catches up on what was sent to it while it was down.
	if _, err := s.queue.Insert(ctx, catchUpJob{}, nil); err != nil {
		return fmt.Errorf("starting the queue: %w", err)
	}
	if err := s.retryTroubled(ctx); err != nil {
		return fmt.Errorf("starting the queue: %w", err)
	}
	if err := s.queue.Start(ctx); err != nil {
		return fmt.Errorf("starting the queue: %w", err)
	}
	web := &http.Server{
		Handler: s.routes(), ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: clientTimeout / 2, ReadTimeout: clientTimeout, WriteTimeout: 2 * clientTimeout,
		IdleTimeout: clientTimeout,
	}
	var background sync.WaitGroup
	var serveErr error
	background.Go(func() {
		defer stop()
		if err := web.Serve(netutil.LimitListener(listener, maxConnections)); !errors.Is(err, http.ErrServerClosed) {
			serveErr = err
		}
	})
	background.Go(func() { s.every(ctx, s.Timing.Lease/15, "sweep", s.sweep) })
	background.Go(func() { s.every(ctx, s.Timing.Lease/3, "tidying the clones", s.clones.Tidy) })
	if s.Alerts != nil {
		background.Go(func() { s.every(ctx, s.Timing.Lease/30, "sending alerts", s.sendAlerts) })
	}
	s.Log.Info("listening", "address", listener.Addr().String(), "forge", s.server.URL, "mode", s.Policy.Mode,
		"workers", s.Workers)

	<-ctx.Done()
	s.stopping.Store(true)
	s.Log.Info("stopping")
	// Deliveries are still stored while the last reviews finish.
	<-s.queue.Stopped()
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), clientTimeout)
	defer cancel()
	if web.Shutdown(last) != nil {
		_ = web.Close()
	}
	background.Wait()
	return serveErr
}

func (s *service) every(ctx context.Context, period time.Duration, name string, work func(context.Context) error) {
	for ticks := time.Tick(period); ctx.Err() == nil; {
		if err := work(ctx); err != nil && ctx.Err() == nil {
			s.Log.Error(name+" failed", "error", err)
		}
		select {
		case <-ticks:
		case <-ctx.Done():
		}
	}
}
