package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"
)

// timeFlag is a flag such as --now. It is the zero time until it is given.
type timeFlag struct{ at time.Time }

// addNow gives cmd the --now flag. purpose says what the command does with the time.
func addNow(cmd *cobra.Command, purpose string) *timeFlag {
	now := &timeFlag{}
	cmd.Flags().Var(now, "now", purpose+`, as of this RFC 3339 time or "now"`)
	return now
}

func (t *timeFlag) Type() string { return "TIME" }

func (t *timeFlag) String() string {
	if t.at.IsZero() {
		return ""
	}
	return t.at.Format(time.RFC3339)
}

func (t *timeFlag) Set(text string) (err error) {
	if text == "now" {
		t.at = time.Now().Truncate(time.Second)
		return nil
	}
	if t.at, err = time.Parse(time.RFC3339, text); err != nil {
		return errors.New(`use "now", or a time such as 2026-01-31T09:00:00Z`)
	}
	return nil
}
