package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/machinespec/machinespec/adapter/gitops"
	"github.com/machinespec/machinespec/internal/spelling"
)

func listFiles(cmd *cobra.Command, out *output, files []gitops.File) error {
	return out.print(cmd, struct {
		Files []gitops.File `json:"files"`
	}{files}, func(p *printer) {
		rows := make([][]string, len(files))
		for i, file := range files {
			if rows[i] = []string{file.Path, cmp.Or(strings.Join(file.Clusters, ", "), "-")}; file.Skipped != "" {
				rows[i][1] = "skipped: " + file.Skipped
			}
		}
		p.table([]string{"FILE", "CLUSTERS"}, rows)
	})
}

func writeBaseline(cmd *cobra.Command, out *output, baseline gitops.Baseline) error {
	if err := rewriteFile(baseline.Path, baseline.Content); err != nil {
		return err
	}
	name := baseline.Path
	if dir, err := os.Getwd(); err == nil {
		relative, _ := filepath.Rel(dir, name)
		name = cmp.Or(relative, name)
	}
	return out.print(cmd, struct {
		Baseline string `json:"baseline"`
		Findings int    `json:"findings"`
	}{name, baseline.Findings}, func(p *printer) {
		p.linef("Recorded %s in %s.", spelling.Count(baseline.Findings, "finding"), name)
	})
}
