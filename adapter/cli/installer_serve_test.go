//go:build unix

package cli_test

import (
	"bufio"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startInstallerServer serves on a loopback port until the test ends, when it must
// stop cleanly. It returns the lines that the server prints, as names and values.
func startInstallerServer(t *testing.T, env []string, args ...string) map[string]string {
	t.Helper()
	args = append([]string{"installer", "serve", "--listen", "127.0.0.1:0", "--host", "examples/installer/host-desk.yaml"}, args...)
	cmd := exec.Command("machinespec", args...) //nolint:gosec // The arguments come from this file.
	cmd.Dir = repository
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "MACHINESPEC_INSTALL_CODE=") }), env...)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		assert.NoError(t, cmd.Process.Signal(os.Interrupt))
		assert.NoError(t, cmd.Wait())
	})
	printed := map[string]string{}
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if url, ok := strings.CutPrefix(lines.Text(), "Listening on "); ok {
			printed["URL"] = url
			return printed
		}
		name, value, _ := strings.Cut(lines.Text(), ": ")
		printed[name] = value
	}
	require.FailNow(t, "the server did not start")
	return nil
}

// getInstallerOptions trusts only the certificate whose fingerprint was printed.
func getInstallerOptions(t *testing.T, printed map[string]string, code string) int {
	t.Helper()
	transport := &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{
		InsecureSkipVerify: true, //nolint:gosec // VerifyConnection pins the certificate.
		VerifyConnection: func(state tls.ConnectionState) error {
			leaf := state.PeerCertificates[0]
			if got := fmt.Sprintf("sha256:%x", sha256.Sum256(leaf.Raw)); got != printed["Certificate"] {
				return fmt.Errorf("the certificate is %s", got)
			}
			return leaf.VerifyHostname("127.0.0.1")
		},
	}}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, printed["URL"]+"/v1/installer/options", nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+code)
	response, err := transport.RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestInstallerServeMakesUpACodeAndACertificate(t *testing.T) {
	printed := startInstallerServer(t, nil)
	assert.Regexp(t, `^[A-Z2-7]{4}(-[A-Z2-7]{4}){3}$`, printed["Install code"])
	assert.Equal(t, http.StatusOK, getInstallerOptions(t, printed, printed["Install code"]))
	assert.Equal(t, http.StatusUnauthorized, getInstallerOptions(t, printed, "wrong"))
}

func TestInstallerServeKeepsAGivenCodeToItself(t *testing.T) {
	printed := startInstallerServer(t, []string{"MACHINESPEC_INSTALL_CODE=from-env"})
	assert.NotContains(t, fmt.Sprint(printed), "from-env")
	assert.Equal(t, http.StatusOK, getInstallerOptions(t, printed, "from-env"))
}

func TestInstallerServeTakesItsCodeAndCertificateFromFiles(t *testing.T) {
	donor := httptest.NewTLSServer(http.NotFoundHandler())
	donor.Close()
	certificate := donor.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	require.NoError(t, err)
	write := func(content []byte) string {
		path := filepath.Join(t.TempDir(), "file")
		require.NoError(t, os.WriteFile(path, content, 0o600))
		return path
	}
	printed := startInstallerServer(t, []string{"MACHINESPEC_INSTALL_CODE=from-env"},
		"--code-file", write([]byte("\uFEFFfrom-file\r\n")),
		"--tls-cert", write(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})),
		"--tls-key", write(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	assert.Equal(t, fmt.Sprintf("sha256:%x", sha256.Sum256(certificate.Certificate[0])), printed["Certificate"])
	assert.Equal(t, http.StatusOK, getInstallerOptions(t, printed, "from-file"))
	assert.Equal(t, http.StatusUnauthorized, getInstallerOptions(t, printed, "from-env"))
}
