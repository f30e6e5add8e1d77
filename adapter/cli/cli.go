// Package cli is the machinespec command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/machinespec/machinespec/internal/terminal"
)

const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// errReported ends a run with status 1 once its findings are printed.
var errReported = errors.New("the input has errors")

// failure is an error in what the input says, and so has status 1. Any other error
// is one of usage or of reading, and has status 2.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

func failf(format string, args ...any) error { return failure{fmt.Errorf(format, args...)} }

// Main runs the command that os.Args names, and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the process at once.

	err := execute(ctx, newRootCommand())
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "machinespec: interrupted")
		return exitInterrupted
	case errors.Is(err, errReported):
		return exitFailed
	}
	for line := range strings.Lines(err.Error()) {
		fmt.Fprintln(os.Stderr, "machinespec:", terminal.Escape(strings.TrimSpace(line)))
	}
	if errors.As(err, new(failure)) {
		return exitFailed
	}
	return exitUsage
}

// execute does not wait long for a command once it is interrupted, since planners and
// validators take no context. A server gets the time to finish its requests.
func execute(ctx context.Context, root *cobra.Command) error {
	serving := new(atomic.Bool)
	ctx = context.WithValue(ctx, servingKey{}, serving)
	done := make(chan error, 1)
	go func() { done <- root.ExecuteContext(ctx) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(300 * time.Millisecond):
	}
	if serving.Load() {
		return <-done
	}
	return ctx.Err()
}

type servingKey struct{}

// markServing tells execute that from here on the command ends by itself once interrupted.
func markServing(ctx context.Context) {
	if serving, ok := ctx.Value(servingKey{}).(*atomic.Bool); ok {
		serving.Store(true)
	}
}

func newRootCommand() *cobra.Command {
	root := group("machinespec", "Check machine and cluster documents, and see what applying them will do",
		newCheckCommand(), newPlanCommand(), newInitCommand(), newExplainCommand(), newSchemaCommand(), newVersionCommand(),
		newMachineClassCommand(), newCPMSCommand(), newDisruptionCommand(), newInstallerCommand(), newKMetalCommand(), newNetCommand())
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	return root
}

// group returns a command that only holds others. Unlike cobra's default, it fails
// for an unknown one at every level.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Args: cobra.ArbitraryArgs, SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
				return fmt.Errorf("there is no command %q; did you mean %s?", args[0], near[0])
			}
			return fmt.Errorf("there is no command %q; see %s --help", args[0], cmd.CommandPath())
		},
	}
	cmd.AddCommand(commands...)
	return cmd
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "machinespec", version())
			return err
		},
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
