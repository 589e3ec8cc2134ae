package main

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/connect"
	"github.com/vetdiff/vetdiff/integrations/webhook"
	"github.com/vetdiff/vetdiff/review/render"
)

func init() { registerUnder("serve", newRegisterCommand) }

func newRegisterCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "register GROUP",
		Short: "Add the service's webhook to a group or organisation",
		Long: `Add the service's webhook to a group or organisation, or update it. Where the forge or the token
does not allow that, it goes to each repository instead. A webhook with the same address that
would then deliver each event a second time is removed.

It reads the service's variables, but VETDIFF_TOKEN must be able to administer the group.`,
		Example: "  vetdiff serve register platform --url https://vetdiff.example.com/webhook",
		Args:    cobra.ExactArgs(1),
	}
	address := cmd.Flags().String("url", "", "the `URL` at which the forge reaches the service's /webhook")
	policyFile := cmd.Flags().String("policy", "", "leave out what this policy `file` does not allow")
	each := cmd.Flags().Bool("each", false, "add it to each repository, and not to the group")
	dryRun := cmd.Flags().Bool("dry-run", false, "list the repositories, and change nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		target, err := url.Parse(*address)
		if err != nil || target.Host == "" || !strings.HasPrefix(target.Scheme, "http") {
			return errors.New(
				"--url must say where the forge reaches the service, such as https://vetdiff.example.com/webhook")
		}
		if strings.Trim(target.Path, "/") == "" {
			target.Path = "/webhook"
		}
		dialer, secret, policy, err := serviceSettings(*policyFile)
		if err != nil {
			return err
		}
		env := connect.Env(os.Getenv)
		token := env.Token(dialer.Server)
		if token == "" {
			return env.NoToken(dialer.Server)
		}
		// Hundreds of repositories may take more than an hour's writes.
		dialer.Patience.LongestWait = time.Hour
		connection, err := dialer.Dial("token", forge.FixedToken(token))
		if err != nil {
			return err
		}
		return webhook.Registration{
			Connection: connection, Webhook: forge.Webhook{URL: target.String(), Secret: secret}, Policy: policy,
			DryRun: *dryRun, Each: *each,
			Report: func(repo, outcome string) {
				_, _ = fmt.Fprintln(cmd.OutOrStdout(), render.Printable(repo+": "+outcome))
			},
		}.Run(cmd.Context(), strings.Trim(args[0], "/"))
	}
	return cmd
}
