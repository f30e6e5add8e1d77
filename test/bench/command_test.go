//go:build linux

// Package bench_test measures machinespec beside kubeconform. Each benchmark runs
// both in turn, so that a busy machine slows them alike.
package bench_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

type usage struct{ cpu, wall, peak float64 }

type programs struct{ dir, schemas string }

func build(b *testing.B) programs {
	b.Helper()
	p := programs{dir: b.TempDir(), schemas: schemaLocation(b)}
	for dir, pkg := range map[string]string{"../..": "./cmd/machinespec", ".": "./measure", "..": "github.com/yannh/kubeconform/cmd/kubeconform"} {
		cmd := exec.Command("go", "build", "-C", dir, "-o", p.dir, pkg) //nolint:gosec // The arguments are constants.
		output, err := cmd.CombinedOutput()
		require.NoError(b, err, "%s", output)
	}
	return p
}

func (p programs) run(b *testing.B, name string, args ...string) (u usage) {
	b.Helper()
	cmd := exec.Command(filepath.Join(p.dir, "measure"), append([]string{filepath.Join(p.dir, name)}, args...)...) //nolint:gosec // Built just now.
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	require.NoError(b, err, "%s must accept the corpus", name)
	_, err = fmt.Sscan(string(output), &u.cpu, &u.wall, &u.peak)
	require.NoError(b, err)
	return u
}

func (p programs) kubeconform(b *testing.B, path string) usage {
	b.Helper()
	return p.run(b, "kubeconform", "-strict", "-schema-location", p.schemas, path)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// compare reports the medians of two measurements, taken in turn, and their ratio.
func compare(b *testing.B, unit, peer string, ours, theirs func() float64) {
	b.Helper()
	var a, z []float64
	for b.Loop() {
		a, z = append(a, ours()), append(z, theirs())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(a), unit)
	b.ReportMetric(median(z), peer+"-"+unit)
	b.ReportMetric(median(a)/median(z), "ratio")
}

func BenchmarkCommand(b *testing.B) {
	p, sets := build(b), corpus(b, corpusSize)
	file, single := writeFile(b, sets), writeFile(b, sets[:1])

	for _, style := range styles {
		b.Run("Each"+style.name, func(b *testing.B) {
			written := make([]string, len(sets))
			for i, set := range sets {
				written[i] = style.write(b, set)
			}
			folder := writeFolder(b, written)
			compare(b, "cpu-ms", "kubeconform",
				func() float64 { return p.run(b, "machinespec", "check", "--each", folder).cpu / 1e6 },
				func() float64 { return p.kubeconform(b, folder).cpu / 1e6 })
		})
	}
	// Every set is named "cluster", so this also places and prints 4,999 warnings.
	b.Run("OneFile", func(b *testing.B) {
		compare(b, "cpu-ms", "kubeconform",
			func() float64 { return p.run(b, "machinespec", "check", file).cpu / 1e6 },
			func() float64 { return p.kubeconform(b, file).cpu / 1e6 })
	})
	b.Run("StartUp", func(b *testing.B) {
		compare(b, "wall-ms", "kubeconform",
			func() float64 { return p.run(b, "machinespec", "check", single).wall / 1e6 },
			func() float64 { return p.kubeconform(b, single).wall / 1e6 })
	})
}

func BenchmarkMemory(b *testing.B) {
	p, sets := build(b), corpus(b, 10*corpusSize)
	small, large := writeFolder(b, sets[:corpusSize]), writeFolder(b, sets)

	b.Run("Each50000", func(b *testing.B) {
		compare(b, "peak-MB", "5000-files",
			func() float64 { return p.run(b, "machinespec", "check", "--each", large).peak / 1e6 },
			func() float64 { return p.run(b, "machinespec", "check", "--each", small).peak / 1e6 })
	})
	for i, folder := range []string{small, large} {
		count := []int{corpusSize, len(sets)}[i]
		b.Run(fmt.Sprint("Together", count), func(b *testing.B) {
			var peaks []float64
			for b.Loop() {
				peaks = append(peaks, p.run(b, "machinespec", "check", folder).peak)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(peaks)/float64(count)/1e3, "peak-KB/document")
		})
	}
}

// BenchmarkExport checks 5,000 Nodes from kubectl get, with the default limits.
func BenchmarkExport(b *testing.B) {
	p, nodes := build(b), exportedNodes(corpusSize)
	for name, text := range map[string]string{"JSON": indentedJSON(b, nodes), "YAML": asYAML(b, nodes)} {
		b.Run(name, func(b *testing.B) {
			file := writeFile(b, []string{text})
			var last usage
			compare(b, "MB", "file",
				func() float64 { last = p.run(b, "machinespec", "check", "--strict", file); return last.peak / 1e6 },
				func() float64 { return float64(len(text)) / 1e6 })
			b.ReportMetric(last.cpu/1e6, "cpu-ms")
		})
	}
}
