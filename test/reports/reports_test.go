// Package reports_test hands the command's output to independent readers of its formats.
package reports_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/joshdk/go-junit"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const repository = "../.."

// program is the machinespec command, built once.
var program string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "machinespec")
	if err != nil {
		log.Fatal(err)
	}
	program = filepath.Join(folder, "machinespec")
	build := exec.Command("go", "build", "-o", program, "./cmd/machinespec") //nolint:gosec // The path is the test's own.
	build.Dir, build.Stderr = repository, os.Stderr
	status := 1
	if build.Run() == nil {
		status = m.Run()
	}
	_ = os.RemoveAll(folder)
	os.Exit(status)
}

func run(t *testing.T, folder string, args ...string) (output []byte, status int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...) //nolint:gosec // The arguments come from this repository.
	cmd.Dir, cmd.Stderr = folder, os.Stderr
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return output, exit.ExitCode()
	}
	require.NoError(t, err)
	return output, 0
}

// markup would end an element, an attribute, a string or a link, if it were not escaped.
const markup = `</failure><testcase name="x"/>]]>&amp; "'{0} [a](b) %0A`

// hostileFolder has markup and control characters in a file's name, a key and a value.
func hostileFolder(t *testing.T) string {
	t.Helper()
	hostile := markup + "\x00\x1b[31m\r\n::error::x\u202e\uffff"
	class, err := json.Marshal(map[string]any{
		"apiVersion": "machine.sapcloud.io/v1alpha1", "kind": "MachineClass", "metadata": map[string]string{"name": hostile},
		"providerSpec": map[string]string{"region": hostile, hostile: "a"},
	})
	require.NoError(t, err)
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, `a:b <&"'> #?%20 ü.json`), class, 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "bytes.yaml"), []byte("kind: KMetal\nspec: \"\xff\x01\n"), 0o600))
	return folder
}

type finding struct {
	File, Rule, Severity, Message string
	Line, Column                  int
}

// eachRun gives check a report in the format, and the findings that it must hold.
func eachRun(t *testing.T, format string, check func(t *testing.T, output []byte, want []finding)) {
	t.Helper()
	for name, c := range map[string]struct {
		folder string
		args   []string
		status int
	}{
		"clean":    {repository, []string{"--strict", "examples/manifests/machineclass.yaml"}, 0},
		"empty":    {t.TempDir(), []string{"."}, 0},
		"mistakes": {repository, []string{"--each", "examples/mistakes"}, 1},
		"hostile":  {hostileFolder(t), []string{"."}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			var report struct{ Findings []finding }
			plain, _ := run(t, c.folder, append([]string{"check", "-o", "json"}, c.args...)...)
			require.NoError(t, json.Unmarshal(plain, &report))
			output, status := run(t, c.folder, append([]string{"check", "-o", format}, c.args...)...)
			require.Equal(t, c.status, status)
			require.Equal(t, c.status == 0, len(report.Findings) == 0)
			check(t, output, report.Findings)
		})
	}
}

// shownAs reports whether text starts with a message, up to its first character that
// reports write as an escape.
func shownAs(text, message string) bool {
	if end := strings.IndexFunc(message, func(r rune) bool { return !unicode.IsGraphic(r) }); end >= 0 {
		message = message[:end]
	}
	return strings.HasPrefix(text, message)
}

// sarifText undoes what SARIF asks of braces, and of brackets in a text that could hold a link.
func sarifText(text string) string {
	if strings.Contains(text, `\](`) {
		text = strings.NewReplacer(`\\`, `\`, `\[`, "[", `\]`, "]").Replace(text)
	}
	return strings.NewReplacer("{{", "{", "}}", "}").Replace(text)
}

// sarifSchema returns the standard's schema, from the reader's source. The reader's own
// Validate judges its re-encoding of a report, with nulls that are not in ours.
func sarifSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	folder, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output()
	require.NoError(t, err)
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), "schema.go"))
	require.NoError(t, err)
	text := source[bytes.IndexByte(source, '`')+1 : bytes.LastIndexByte(source, '`')]
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("sarif.json", document))
	schema, err := compiler.Compile("sarif.json")
	require.NoError(t, err)
	require.Error(t, schema.Validate(map[string]any{"version": "2.1.0", "runs": []any{map[string]any{}}}), "a run needs a tool")
	return schema
}

func TestSARIF(t *testing.T) {
	schema := sarifSchema(t)
	eachRun(t, "sarif", func(t *testing.T, output []byte, want []finding) {
		t.Helper()
		report, err := sarif.FromBytes(output)
		require.NoError(t, err)
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(output))
		require.NoError(t, err)
		require.NoError(t, schema.Validate(document))
		require.Len(t, report.Runs, 1)
		var described []string
		for _, rule := range report.Runs[0].Tool.Driver.Rules {
			described = append(described, *rule.ID)
		}
		require.Len(t, report.Runs[0].Results, len(want))
		for i, result := range report.Runs[0].Results {
			place := result.Locations[0].PhysicalLocation
			uri, err := url.Parse(*place.ArtifactLocation.URI)
			require.NoError(t, err)
			got := finding{filepath.Clean(uri.Path), *result.RuleID, result.Level, want[i].Message, *place.Region.StartLine, *place.Region.StartColumn}
			assert.Equal(t, want[i], got)
			assert.Contains(t, described, got.Rule)
			text := *result.Message.Text
			assert.True(t, shownAs(sarifText(text), want[i].Message), "%q is not %q", text, want[i].Message)
			assert.NotRegexp(t, `[^\\]\]\(|[^{]\{0\}|[\x00\x1b\r\x{202e}]`, text, "a link, a placeholder or a control character")
		}
	})
}

func TestJUnit(t *testing.T) {
	eachRun(t, "junit", func(t *testing.T, output []byte, want []finding) {
		t.Helper()
		suites, err := junit.Ingest(output)
		require.NoError(t, err)
		var cases []junit.Test
		for _, suite := range suites {
			assert.Equal(t, fmt.Sprint(suite.Totals.Tests, suite.Totals.Failed), suite.Properties["tests"]+" "+suite.Properties["failures"])
			if suite.Tests[0].Name != "check" { // That one stands for a clean file.
				cases = append(cases, suite.Tests...)
			}
		}
		require.Len(t, cases, len(want))
		named := map[[2]string]bool{}
		for i, c := range cases {
			f := want[i]
			assert.Regexp(t, fmt.Sprintf(`^%s at %d:%d( \(\d+\))?$`, f.Rule, f.Line, f.Column), c.Name)
			assert.NotContains(t, named, [2]string{c.Classname, c.Name}, "GitLab shows only one case of each name")
			named[[2]string{c.Classname, c.Name}] = true
			assert.Equal(t, f.File, c.Classname)
			if f.Severity == "error" {
				assert.Equal(t, junit.StatusFailed, c.Status)
				assert.True(t, shownAs(c.Message, f.Message), "%q is not %q", c.Message, f.Message)
			} else {
				assert.Equal(t, junit.StatusPassed, c.Status)
				assert.True(t, shownAs(c.SystemOut, f.Severity+": "+f.Message), "%q is not %q", c.SystemOut, f.Message)
			}
		}
	})
}
