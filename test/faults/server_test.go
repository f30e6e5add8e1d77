//go:build linux

package faults_test

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheServerStaysSmallUnderLargeBodies(t *testing.T) {
	const clients, mostKiB = 32, 500_000_000 / 1024
	items := func(item string, n int) string { return strings.Repeat(item+",", n-1) + item }
	array := `{"members": [` + items(`"`+strings.Repeat("x", 118)+`"`, 16) + "]}"
	for name, body := range map[string]string{
		"one long list":        `{"links": [` + items("1", 500_000) + "]}",
		"for the full parser":  "? a\n: 1\nlinks: [" + items("1", 500_000) + "]",
		"long names that pass": `{"storage": {"dataDisks": [` + items(`"`+strings.Repeat("x", 997)+`"`, 1000) + "]}}",
		"aliases":              "region: &a " + strings.Repeat("x", 1e6) + "\nstorage: {dataDisks: [" + items("*a", 60) + "]}",
		"many mistakes":        `{"storage": {"disks": [` + items("{}", 1024) + `], "mdArrays": [` + items(array, 512) + "]}}",
	} {
		t.Run(name, func(t *testing.T) {
			require.InDelta(t, 1e6, len(body), 48_000)
			p := command(t, "installer", "serve", "--listen", "127.0.0.1:0", "--host", "examples/installer/host-desk.yaml",
				"--code-file", write(t, filepath.Join(t.TempDir(), "code"), "open"))
			require.NoError(t, p.Start())
			p.stdout.await(t, "Listening on https://127.0.0.1:")
			url := regexp.MustCompile(`https://\S+`).FindString(p.stdout.String()) + "/v1/installer/validate"
			config := &tls.Config{InsecureSkipVerify: true} //nolint:gosec // The test's own server.
			transport := &http.Transport{DisableKeepAlives: true, TLSClientConfig: config}
			var all sync.WaitGroup
			for range clients {
				request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
				require.NoError(t, err)
				request.Header = http.Header{"Authorization": {"Bearer open"}, "Content-Type": {"application/json"}}
				all.Go(func() {
					response, err := transport.RoundTrip(request)
					if assert.NoError(t, err) {
						assert.Equal(t, http.StatusUnprocessableEntity, response.StatusCode)
						_ = response.Body.Close()
					}
				})
			}
			all.Wait()

			status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
			require.NoError(t, err)
			peak, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)[1]))
			require.NoError(t, err)
			assert.Less(t, peak, mostKiB)
			require.NoError(t, p.Process.Signal(os.Interrupt))
			assert.Zero(t, p.finish(t))
			t.Logf("peak %d MB, CPU time %v", peak*1024/1e6, p.ProcessState.UserTime()+p.ProcessState.SystemTime())
		})
	}
}
