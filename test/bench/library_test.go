//go:build linux

package bench_test

import (
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/yannh/kubeconform/pkg/resource"
	"github.com/yannh/kubeconform/pkg/validator"
	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/machinespec/machinespec"
)

// perDocument returns a measurement of the CPU time that work takes for one of the
// documents, in microseconds, garbage collection included.
func perDocument(b *testing.B, documents [][]byte, work func([]byte)) func() float64 {
	b.Helper()
	now := func() int64 {
		var u syscall.Rusage
		require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &u))
		return u.Utime.Nano() + u.Stime.Nano()
	}
	return func() float64 {
		runtime.GC()
		start := now()
		for _, document := range documents {
			work(document)
		}
		return float64(now()-start) / float64(len(documents)) / 1e3
	}
}

func loadAndCheck(tb testing.TB, document []byte) machinespec.Report {
	tb.Helper()
	set, err := machinespec.Parse("set", document, machinespec.LoadOptions{})
	if err != nil {
		tb.Fatal(err)
	}
	return set.Check(machinespec.CheckOptions{})
}

func BenchmarkLibrary(b *testing.B) {
	var asYAML, asJSON [][]byte
	for _, set := range corpus(b, corpusSize) {
		converted, err := yaml.YAMLToJSON([]byte(set))
		require.NoError(b, err)
		asYAML, asJSON = append(asYAML, []byte(set)), append(asJSON, converted)
	}
	check := func(document []byte) {
		if report := loadAndCheck(b, document); len(report.Findings) > 0 {
			b.Fatal(report.Findings)
		}
	}

	b.Run("YAML", func(b *testing.B) {
		compare(b, "cpu-µs", "bare-parse", perDocument(b, asYAML, check), perDocument(b, asYAML, func(document []byte) {
			if err := yamlv3.Unmarshal(document, new(yamlv3.Node)); err != nil {
				b.Fatal(err)
			}
		}))
	})
	b.Run("JSON", func(b *testing.B) {
		peer, err := validator.New([]string{schemaLocation(b)}, validator.Opts{Strict: true})
		require.NoError(b, err)
		compare(b, "cpu-µs", "kubeconform", perDocument(b, asJSON, check), perDocument(b, asJSON, func(document []byte) {
			if result := peer.ValidateResource(resource.Resource{Bytes: document}); result.Status != validator.Valid {
				b.Fatal(result.Err)
			}
		}))
	})
}

// The figures mean something only if the corpus is what the docs say, and is checked.
func TestCorpus(t *testing.T) {
	sets := corpus(t, 2)
	require.NotEqual(t, sets[0], sets[1])
	require.InDelta(t, 2500, len(sets[0]), 200)
	require.Equal(t, machinespec.Summary{Files: 1, Documents: 1}, loadAndCheck(t, []byte(sets[0])).Summary)

	for _, style := range styles[1:] {
		written := style.write(t, sets[0])
		require.NotEqual(t, sets[0], written)
		require.Equal(t, machinespec.Summary{Files: 1, Documents: 1}, loadAndCheck(t, []byte(written)).Summary, style.name)
	}
	for _, export := range []string{indentedJSON(t, exportedNodes(40)), asYAML(t, exportedNodes(40))} {
		require.Equal(t, machinespec.Summary{Files: 1, Documents: 40}, loadAndCheck(t, []byte(export)).Summary)
	}

	mismatched := strings.Replace(sets[0], "cluster: harbor", "cluster: other", 1)
	require.Equal(t, 1, loadAndCheck(t, []byte(mismatched)).Summary.Errors, "the selector no longer matches the template")
}
