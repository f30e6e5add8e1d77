package files

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFailedMovePutsTheOldFilesBack(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, ReplaceAll(t.Context(), dir, map[string][]byte{"a": []byte("old"), "c": []byte("old")}, 0o600))
	staged := map[string]string{"c": filepath.Join(dir, "vanished")}
	for _, name := range []string{"a", "b"} {
		temporary, err := Stage(dir, []byte("new"), 0o600)
		require.NoError(t, err)
		staged[name] = temporary
	}

	require.ErrorIs(t, moveIn(dir, []string{"a", "b", "c"}, staged), os.ErrNotExist)
	assert.NoFileExists(t, filepath.Join(dir, "b"))
	for _, name := range []string{"a", "c"} {
		content, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		assert.Equal(t, "old", string(content))
	}
}

func TestReplaceAllLeavesNothingOnFailure(t *testing.T) {
	dir := t.TempDir()
	require.ErrorContains(t, ReplaceAll(t.Context(), dir, map[string][]byte{"a": nil, "b/../../b": nil}, 0o600), "not a file in")
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, entries)
}
