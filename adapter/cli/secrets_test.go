package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const planted = "hunter2"

// plantedEntries has one secret of each sort, as entries of a map in braces.
const plantedEntries = `privateKey: hunter2, clientSecret: hunter2, adminPassword: hunter2, customData: "#cloud-config\nx: hunter2", ` +
	`proxy: "http://u:hunter2@proxy", note: "token=hunter2"`

// plant writes the examples with secrets in every free-form value, and returns their folder.
func plant(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	write := func(name, example string, pairs ...string) {
		text := readText(t, filepath.Join(repository, "examples", example))
		for i := 0; i < len(pairs); i += 2 {
			require.Contains(t, text, pairs[i], example)
			text = strings.Replace(text, pairs[i], pairs[i+1], 1)
		}
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	const flavor = "flavor: m1.xlarge"
	serverMetadata := "\n            serverMetadata: {" + plantedEntries + "}"
	write("class.yaml", "manifests/machineclass.yaml", "providerSpec:\n", "providerSpec:\n  metadata: {"+plantedEntries+"}\n")
	require.NoError(t, os.CopyFS(filepath.Join(dir, "old"), os.DirFS(filepath.Join(repository, "examples/manifests"))))
	write("set.yaml", "manifests/cpms.yaml", "serverMetadata:", "x-unknown:", flavor, flavor+serverMetadata)
	write("machines.yaml", "cpms/machines.yaml")
	write("kmetal.yaml", "manifests/kmetal.yaml", "    values:\n", "    values:\n      extra: {"+plantedEntries+"}\n")
	write("host.yaml", "installer/host-rack.yaml")
	write("joiner.yaml", "installer/joiner.yaml", "joinToken: ", "joinToken: hunter2 #")
	write("swapped.yaml", "installer/joiner.yaml", "caFingerprint: ", "caFingerprint: hunter2 #", "joinAddress: ", "joinAddress: a_hunter2 #")
	write("equals.yaml", "installer/joiner.yaml", "cluster:\n", "cluster: {joinToken=hunter2}\nother:\n")
	return dir
}

func TestNoCommandPrintsASecretUnasked(t *testing.T) {
	dir := plant(t)
	reports, results, manifests := "text json yaml sarif github junit", "text json yaml", "yaml json"
	const onHost = " --host host.yaml --enable-mode hyperconverged-join"
	for _, tt := range []struct {
		command, formats string
		// masks is set if --show-secrets prints one.
		masks bool
	}{
		{"check .", reports, false},
		{"check . --diff --unsafe", results, false},
		{"plan class.yaml set.yaml kmetal.yaml --previous old", results + " markdown", false},
		{"check --as installer-draft joiner.yaml swapped.yaml equals.yaml", reports, false},
		{"machineclass request class.yaml --machine a", results, true},
		{"cpms plan set.yaml machines.yaml", results, true},
		{"cpms machines set.yaml", manifests, true},
		{"kmetal render kmetal.yaml --node rack1-a=10.0.0.1,rack1-b=10.0.0.2,rack1-c=10.0.0.3", manifests, true},
		{"installer validate joiner.yaml" + onHost, "json yaml", true},
		{"installer validate joiner.yaml" + onHost, "text", false},
		{"installer validate swapped.yaml" + onHost, results, false},
		{"installer validate equals.yaml" + onHost, results, false},
	} {
		for format := range strings.FieldsSeq(tt.formats) {
			args := append(strings.Fields(tt.command), "-o", format)
			output, status := runIn(dir, args...)
			assert.Less(t, status, 2, "%v: %s", args, output)
			assert.NotContains(t, output, planted, args)
			if tt.masks {
				assert.Contains(t, output, "(masked)", args)
				shown, _ := runIn(dir, append(args, "--show-secrets")...)
				assert.Contains(t, shown, planted, args)
			}
		}
	}
}
