package gitops_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/adapter/gitops"
)

func stored(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/v1/" + name)
	require.NoError(t, err)
	return string(data)
}

func TestFormatVersion1IsReadWhole(t *testing.T) {
	files := tree{
		".machinespec.yaml": stored(t, "project.yaml"), "known.json": stored(t, "baseline.json"), "attic/old.yaml": "[",
		"north/class.yaml":  strings.Replace(badImage, "eu01-1", "${ZONE}", 1),
		"north/budget.yaml": strings.Replace(budget, ": 1", ": 0", 1), "values.yaml": "replicaCount: '${SPOT}${SIZE}'",
	}
	report := files.check(t)
	assert.Equal(t, "values.yaml:1 field/type north, north/class.yaml:8 machineclass/metro-zone north", places(report))
	assert.Contains(t, report.Findings[0].Message, `"no64"`)
	assert.Equal(t, machinespec.Summary{Files: 3, Documents: 3, Errors: 2, Ignored: 2}, report.Summary)
}

func TestMistakesInTheProjectFile(t *testing.T) {
	for text, want := range map[string]string{
		"version: 2":     ":1 field/enum",
		"exclude: ['[']": ":1 field/format",
		"clusters:\n- {name: a, paths: [.]}\n- {name: a}":    ":3 object/ambiguous, .machinespec.yaml:3 field/required",
		"clusters:\n- {name: a, paths: [gone]}":              ":2 field/format",
		"clusters:\n- {name: a, paths: [.], vars: {a-b: c}}": ":2 field/format",
		"rules:\n- ignore: ['kmetl/*']":                      ":2 field/enum",
		"rules:\n- severity: {field/type: fatal}":            ":2 field/enum",
		"rules: {": ":1 input/syntax",
	} {
		_, err := gitops.Load(t.Context(), tree{".machinespec.yaml": text}.fs(), []string{"."}, gitops.Options{})
		var invalid *gitops.ProjectError
		require.ErrorAs(t, err, &invalid, text)
		assert.Equal(t, ".machinespec.yaml"+want, places(invalid.Report), text)
	}
}

func TestABaselineExcusesOnlyWhatItRecorded(t *testing.T) {
	files := tree{"a.yaml": classWith("10.2.0.0/16", "x"), "b.yaml": strings.Replace(budget, ": 1", ": one", 1)}
	baseline := files.load(t, gitops.Options{}).Baseline(machinespec.CheckOptions{})
	files[".machinespec-baseline.json"] = string(baseline.Content)
	assert.Equal(t, machinespec.Summary{Files: 2, Documents: 2, Ignored: 2}, files.check(t).Summary)

	files["a.yaml"] = "# Moved.\n" + classWith("10.1.0.0/16, 10.2.0.0/16", "\n    v, w,\n    x")
	assert.Equal(t, "a.yaml:14 field/format, a.yaml:14 field/format", places(files.check(t)))
	assert.Equal(t, 4, files.load(t, gitops.Options{}, "a.yaml").Baseline(machinespec.CheckOptions{}).Findings, "b.yaml keeps its entry")

	forPlanning := files.load(t, gitops.Options{}, "b.yaml").Check(machinespec.CheckOptions{ForPlanning: true})
	assert.Equal(t, 1, forPlanning.Summary.Errors, "a planner cannot work with what is excused")
}

func TestALaterRuleBringsBackWhatAnEarlierIgnores(t *testing.T) {
	files := tree{"a/c.yaml": badImage, ".machinespec.yaml": "rules: [{ignore: ['*']}, {paths: [a], severity: {'field/*': error, field/format: note}}]"}
	assert.Equal(t, machinespec.Summary{Files: 1, Documents: 1, Notes: 1}, files.check(t).Summary)
}

func TestEachHonoursTheProjectFile(t *testing.T) {
	tree{".machinespec.yaml": "exclude: [sub/old]\nrules: [{ignore: [field/format]}]", "sub/old/a.yaml": "[", "sub/c.yaml": badImage}.write(t, t.TempDir())
	t.Chdir("sub")
	var total machinespec.Summary
	for report, err := range gitops.CheckEach(t.Context(), []string{"."}, gitops.Options{}, machinespec.CheckOptions{}) {
		require.NoError(t, err)
		total = total.Plus(report.Summary)
	}
	assert.Equal(t, machinespec.Summary{Files: 1, Documents: 1, Ignored: 1}, total)
}
