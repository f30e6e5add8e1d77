package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"
)

// nowFlag is the --now flag. It is the zero time until it is given.
type nowFlag struct{ at time.Time }

// addNow gives cmd the flag. purpose says what the command does with the time.
func addNow(cmd *cobra.Command, purpose string) *nowFlag {
	now := &nowFlag{}
	cmd.Flags().Var(now, "now", purpose+`, as of this RFC 3339 time or "now"`)
	return now
}

func (n *nowFlag) Type() string { return "TIME" }

func (n *nowFlag) String() string {
	if n.at.IsZero() {
		return ""
	}
	return n.at.Format(time.RFC3339)
}

func (n *nowFlag) Set(text string) (err error) {
	if text == "now" {
		n.at = time.Now()
	} else if n.at, err = time.Parse(time.RFC3339, text); err != nil {
		return errors.New(`use "now", or a time such as 2026-01-31T09:00:00Z`)
	}
	return nil
}
