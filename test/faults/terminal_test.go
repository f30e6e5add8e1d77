//go:build linux

package faults_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

const (
	clearLine = "\r\x1b[K"
	colour    = `\x1b\[[0-9;]+m`
)

// terminal is a pseudo-terminal that a process prints on.
type terminal struct {
	transcript
	device  *os.File
	drained chan struct{}
}

func onTerminal(t *testing.T, p *process) *terminal {
	t.Helper()
	control, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	t.Cleanup(func() { _ = control.Close() })
	require.NoError(t, unix.IoctlSetPointerInt(int(control.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(int(control.Fd()), unix.TIOCGPTN)
	require.NoError(t, err)
	device, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	t.Cleanup(func() { _ = device.Close() })

	term := &terminal{device: device, drained: make(chan struct{})}
	go func() {
		defer close(term.drained)
		_, _ = io.Copy(term, control) // It ends with an error, once the device is closed.
	}()
	p.Stdout, p.Stderr = device, device
	return term
}

// printed returns all that a finished process has printed.
func (term *terminal) printed() string {
	_ = term.device.Close() // This only ends the reading.
	<-term.drained
	return term.String()
}

// afterProgress returns what follows the last clearing of the line.
func afterProgress(printed string) string {
	parts := strings.Split(printed, clearLine)
	return parts[len(parts)-1]
}

func TestALongRunShowsProgressAndClearsIt(t *testing.T) {
	for line, result := range map[string]string{
		"check -":                            "2 documents in 1 file",
		"check --each -":                     "2 documents in 1 file",
		"machineclass request - --machine a": "POST https://",
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			p := command(t, strings.Fields(line)...)
			term := onTerminal(t, p)
			stdin := startReading(t, p)
			_, err := io.WriteString(stdin, read(t, valid)+"---\n# and no more\n")
			require.NoError(t, err)
			term.await(t, clearLine+"documents read: 2")
			require.NoError(t, stdin.Close())
			assert.Equal(t, 0, p.finish(t))
			assert.Contains(t, afterProgress(term.printed()), result)
			assert.NotContains(t, afterProgress(term.printed()), "documents read")
		})
	}
}

func TestProgressGoesOnAfterReading(t *testing.T) {
	for line, step := range map[string]string{
		"check -":                            "checking",
		"plan - --previous " + valid:         "planning",
		"machineclass request - --machine a": "checking",
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			p := command(t, strings.Fields(line)...)
			term := onTerminal(t, p)
			stdin := startReading(t, p)
			_, err := io.WriteString(stdin, read(t, valid))
			require.NoError(t, err)
			term.await(t, clearLine+"documents read")
			require.NoError(t, stdin.Close())
			assert.Equal(t, 0, p.finish(t))
			assert.Contains(t, term.printed(), clearLine+step+": ")
			assert.NotContains(t, afterProgress(term.printed()), "so far")
		})
	}
}

func TestCtrlCClearsProgress(t *testing.T) {
	t.Parallel()
	p := command(t, "check", "-")
	term := onTerminal(t, p)
	startReading(t, p)
	term.await(t, "documents read: 0")
	require.NoError(t, p.Process.Signal(os.Interrupt))
	assert.Equal(t, 130, p.finish(t))
	assert.Equal(t, "machinespec: interrupted\r\n", afterProgress(term.printed()))
}

func TestColourNeedsATerminalAndNoNOCOLOR(t *testing.T) {
	for _, line := range []string{"check " + mistaken, "machineclass request --machine a " + valid} {
		printed := func(env ...string) string {
			p := command(t, strings.Fields(line)...)
			p.Env = append(p.Env, env...)
			term := onTerminal(t, p)
			p.finish(t)
			return strings.ReplaceAll(afterProgress(term.printed()), "\r\n", "\n")
		}
		piped := command(t, strings.Fields(line)...)
		piped.finish(t)
		assert.NotContains(t, piped.stdout.String(), "\x1b", line)
		assert.Regexp(t, colour, printed(), line)
		assert.Equal(t, piped.stdout.String(), printed("NO_COLOR=1"), line)
		assert.Equal(t, piped.stdout.String(), printed("TERM=dumb"), line)
	}
}
