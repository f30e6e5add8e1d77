package gitops_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/adapter/gitops"
	"github.com/machinespec/machinespec/finding"
)

const (
	image     = "3d1c7a90-6b2e-4f58-9c04-e17a5b8d2f63"
	classHead = "apiVersion: machine.sapcloud.io/v1alpha1\nkind: MachineClass\nmetadata: {name: small, namespace: pool}\n"
	// class has its providerSpec on line 6, and its imageId on line 10.
	class = classHead + `provider: stackit
secretRef: {name: login, namespace: pool}
providerSpec:
  region: eu01
  availabilityZone: eu01-1
  machineType: c2i.2
  imageId: ` + image + `
  networking: {networkId: ` + image + `}
  allowedAddresses: [10.1.0.0/16, 10.2.0.0/16]
`
	loginHead = "apiVersion: v1\nkind: Secret\nmetadata: {name: login, namespace: pool}\n"
	budget    = "apiVersion: liken.sh/v1alpha1\nkind: MachineDisruptionBudget\nmetadata: {name: default}\nspec: {maxUnavailable: 1}\n"
	overBase  = "resources: [../base]\n"
)

// tree maps paths to texts. A text that starts with "-> " is a link.
type tree map[string]string

// withBase adds a kustomization in base/ that has the class.
func withBase(files tree) tree {
	for path, text := range map[string]string{"base/kustomization.yaml": "resources: [class.yaml]", "base/class.yaml": class} {
		if _, given := files[path]; !given {
			files[path] = text
		}
	}
	return files
}

func classWith(oldAndNew ...string) string { return strings.NewReplacer(oldAndNew...).Replace(class) }

var badImage = classWith("imageId: "+image, "imageId: debian")

func (files tree) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for path, text := range files {
		fsys[path] = &fstest.MapFile{Data: []byte(text)}
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			fsys[path] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return fsys
}

// write puts the files in a folder, and makes that the working folder.
func (files tree) write(tb testing.TB, dir string) {
	tb.Helper()
	for path, text := range files {
		path = filepath.Join(dir, path)
		require.NoError(tb, os.MkdirAll(filepath.Dir(path), 0o700))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			require.NoError(tb, os.Symlink(target, path))
		} else {
			require.NoError(tb, os.WriteFile(path, []byte(text), 0o600))
		}
	}
	tb.Chdir(dir)
}

func (files tree) load(t require.TestingT, opts gitops.Options, paths ...string) *gitops.Repository {
	if paths == nil {
		paths = []string{"."}
	}
	repository, err := gitops.Load(context.Background(), files.fs(), paths, opts)
	require.NoError(t, err)
	return repository
}

func (files tree) check(t require.TestingT, paths ...string) machinespec.Report {
	return files.load(t, gitops.Options{}, paths...).Check(machinespec.CheckOptions{})
}

// places returns "file:line rule clusters" for each finding, with commas between.
func places(report machinespec.Report) string {
	var all []string
	for _, f := range report.Findings {
		all = append(all, strings.TrimSpace(fmt.Sprintf("%s:%d %s %s", f.File, f.Line, f.Rule, strings.Join(f.Clusters, "+"))))
	}
	return strings.Join(all, ", ")
}

const lockerHead = "apiVersion: example.com/v1\nkind: Locker\nmetadata: {name: l1}\n"

// withLocker returns options with a kind and a rule of an importer.
func withLocker(t *testing.T) (opts gitops.Options) {
	t.Helper()
	type locker struct {
		metav1.TypeMeta   `json:",inline"`
		metav1.ObjectMeta `json:"metadata"`

		Code string `json:"code" machinespec:"secret"`
		Row  int    `json:"row"`
	}
	suite, err := machinespec.NewSuite(machinespec.NewKind(machinespec.Definition[locker]{
		APIVersion: "example.com/v1", Name: "Locker", Rules: []finding.Rule{{ID: "acme/row", Severity: finding.Note}},
	}))
	require.NoError(t, err)
	opts.Suite = suite
	return opts
}
