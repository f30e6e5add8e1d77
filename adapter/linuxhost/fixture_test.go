package linuxhost

import (
	"context"
	"errors"
	"io/fs"
	"net/netip"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"
)

// machine is a file tree, in which "$ COMMAND" holds that command's output.
type machine fstest.MapFS

func machineOf(archive string) machine {
	m := machine{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		if name, target, isLink := strings.Cut(file.Name, " -> "); isLink {
			m[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		} else {
			m[name] = &fstest.MapFile{Data: file.Data}
		}
	}
	return m
}

func loadMachine(t *testing.T, name string) machine {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	require.NoError(t, err)
	return machineOf(string(txtar.Format(archive)))
}

func (m machine) reader() *reader {
	return &reader{
		files: fstest.MapFS(m),
		run: func(_ context.Context, name string, args ...string) ([]byte, error) {
			if out, ok := m["$ "+name+" "+strings.Join(args, " ")]; ok {
				return out.Data, nil
			}
			return nil, errors.New(name + " failed")
		},
		links:  func() ([]link, error) { return nil, errors.New("no netlink") },
		routes: func() ([]route, error) { return nil, errors.New("no netlink") },
	}
}

func prefixes(texts ...string) (parsed []netip.Prefix) {
	for _, text := range texts {
		parsed = append(parsed, netip.MustParsePrefix(text))
	}
	return parsed
}

var (
	prefix = netip.MustParsePrefix
	ip     = netip.MustParseAddr
)
