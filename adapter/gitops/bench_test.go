package gitops_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/adapter/gitops"
)

func overlays(n int) tree {
	files := withBase(tree{"base/class.yaml": badImage})
	for i := range n {
		files[fmt.Sprintf("c%d/kustomization.yaml", i)] = overBase + toClass
		files[fmt.Sprintf("c%d/p.yaml", i)] = classHead + "providerSpec: {machineType: c2i.8}"
	}
	return files
}

func BenchmarkOverlays(b *testing.B) {
	for _, n := range []int{30, 300} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			overlays(n).write(b, b.TempDir())
			for b.Loop() {
				repository, err := gitops.Open(b.Context(), []string{"."}, gitops.Options{})
				require.NoError(b, err)
				require.Len(b, repository.Check(machinespec.CheckOptions{}).Findings[0].Clusters, n)
			}
		})
	}
}

// BenchmarkOtherKinds reads 1,500 files in 300 kustomizations, as a repository and as plain files.
func BenchmarkOtherKinds(b *testing.B) {
	files := tree{".git/HEAD": ""}
	for i := range 1500 {
		files[fmt.Sprintf("app%d/kustomization.yaml", i/5)] = "resources: [0.yaml, 1.yaml, 2.yaml, 3.yaml, 4.yaml]"
		const head = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  containers:\n"
		const container = "  - name: web\n    image: web\n    ports:\n    - containerPort: 80\n"
		files[fmt.Sprintf("app%d/%d.yaml", i/5, i%5)] = head + strings.Repeat(container, 8)
	}
	files.write(b, b.TempDir())
	b.Run("repository", func(b *testing.B) {
		for b.Loop() {
			_, err := gitops.Open(b.Context(), []string{"."}, gitops.Options{})
			require.NoError(b, err)
		}
	})
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			_, err := machinespec.Load(b.Context(), []string{"."}, machinespec.LoadOptions{})
			require.NoError(b, err)
		}
	})
}
