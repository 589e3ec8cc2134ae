package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/connect"
	"github.com/vetdiff/vetdiff/integrations/webhook"
	"github.com/vetdiff/vetdiff/integrations/webhook/alerts"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/agent"
	"github.com/vetdiff/vetdiff/rules/dependencies/advisory"
)

// orderCommand is the hidden subcommand in which the service runs each review.
const orderCommand = "one-review"

func init() {
	register(newServeCommand)
	registerUnder("serve", newOrderCommand)
}

func newServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the webhook service, which reviews every new request",
		Long: `Run the webhook service. Point the forge's webhooks at POST /webhook.

It needs VETDIFF_FORGE, VETDIFF_WEBHOOK_SECRET, and VETDIFF_TOKEN or a GitHub App; for a
self-hosted forge, VETDIFF_FORGE_URL too. VETDIFF_ADMIN_TOKEN switches the pages and the API on,
and VETDIFF_ALERT_URL the alerts.`,
		Args: cobra.NoArgs,
	}
	config := webhook.Config{Env: os.Getenv, Timing: webhook.DefaultTiming()}
	flags := cmd.Flags()
	listen := flags.String("listen", "127.0.0.1:8080", "the `address` to listen on")
	policyFile := flags.String("policy", "", "the operator's policy `file`")
	cloneGB := flags.Float64("clone-gb", 10, "the most disk space for clones, in `gigabytes`")
	flags.StringVar(&config.Data, "data", "vetdiff-data",
		"this instance's `folder`, for clones and the embedded database")
	flags.StringVar(&config.Database, "database", "",
		"a PostgreSQL `URL`, to share the work with other instances (default: $VETDIFF_DATABASE)")
	flags.IntVar(&config.Workers, "workers", 2*runtime.GOMAXPROCS(0), "the most reviews at once")
	flags.DurationVar(&config.Timing.ReviewLimit, "review-timeout", config.Timing.ReviewLimit,
		"the most time for fetching and reviewing one request")
	flags.DurationVar(&config.Timing.CatchUp, "catch-up", config.Timing.CatchUp,
		"how often to look for requests whose delivery was lost")

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if config.Workers < 1 || *cloneGB <= 0 || config.Timing.ReviewLimit < time.Second ||
			config.Timing.CatchUp < time.Second {
			return errors.New(
				"--workers and --clone-gb must be above 0, and --review-timeout and --catch-up at least 1s")
		}
		if config.Dialer, config.Secret, config.Policy, err = serviceSettings(*policyFile); err != nil {
			return err
		}
		if err := checkPolicy(cmd, config.Policy); err != nil {
			return fmt.Errorf("%s: %w", *policyFile, err)
		}
		if address := config.Env.Get("VETDIFF_ALERT_URL"); address != "" {
			if config.Alerts, err = alerts.NewReceiver(address, config.Env.Get("VETDIFF_ALERT_FORMAT")); err != nil {
				return err
			}
		}
		self, err := os.Executable()
		if err != nil {
			return err
		}
		if config.Env.Get("VETDIFF_CACHE_DIR") == "" {
			// The reviews' processes inherit it.
			if err := os.Setenv("VETDIFF_CACHE_DIR", filepath.Join(config.Data, "cache")); err != nil {
				return err
			}
		}
		// A worker that waits for a rate limit holds a place, so long waits go back to the queue.
		config.Dialer.Patience = forge.Patience{FirstRetry: 500 * time.Millisecond, LongestWait: time.Minute}
		config.ReviewCommand, config.CloneBytes = []string{self, "serve", orderCommand}, int64(*cloneGB*1e9)
		config.Database, config.AdminToken = cmp.Or(config.Database, config.Env.Get("VETDIFF_DATABASE")),
			config.Env.Get("VETDIFF_ADMIN_TOKEN")
		config.Version, config.Advisories = version(), serviceAdvisories{advisory.FromEnvironment()}
		config.Log = slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), nil))

		listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", *listen)
		if err != nil {
			return err
		}
		return webhook.Serve(cmd.Context(), listener, config)
	}
	return cmd
}

// serviceSettings reads what `serve` and `serve register` share.
func serviceSettings(policyFile string) (dialer *forge.Dialer, secret string, policy webhook.Policy, err error) {
	env := connect.Env(os.Getenv)
	if secret = env.Get("VETDIFF_WEBHOOK_SECRET"); secret == "" {
		return nil, "", policy, webhook.ErrNoSecret
	}
	server, err := env.Server()
	if err != nil {
		return nil, "", policy, err
	}
	if policy, err = loadPolicy(policyFile); err != nil {
		return nil, "", policy, err
	}
	dialer, err = forge.NewDialer(server)
	return dialer, secret, policy, err
}

// checkPolicy opens the packs under the policy, so that an unknown rule stops the start and not every review.
func checkPolicy(cmd *cobra.Command, policy webhook.Policy) error {
	empty, err := os.MkdirTemp("", "vetdiff-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(empty) }()
	request, err := equipReview(webhook.Order{RuleFolders: policy.RuleFolders, ModelTokens: policy.LLM.DailyTokens})
	if err != nil {
		return err
	}
	request.Repo.Dir, request.Policy = empty, policy.Settings()
	_, err = review.Rules(cmd.Context(), request)
	return err
}

func newOrderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:    orderCommand,
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return webhook.RunOrder(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), equipReview)
		},
	}
	printsEngineOutput(cmd)
	return cmd
}

func equipReview(order webhook.Order) (request review.Request, err error) {
	request.Packs = packOptions{ruleFolders: order.RuleFolders, updatesAdvisories: true}.all()
	if order.ModelTokens > 0 {
		request.Agent, err = llmReviewer(agent.Options{MaxTokens: order.ModelTokens, Earlier: order.Earlier})
	}
	return request, err
}
