//go:build !linux

package linuxhost

import (
	"errors"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOtherSystemsGetAClearError(t *testing.T) {
	_, err := Facts(t.Context(), Options{})
	require.ErrorIs(t, err, errors.ErrUnsupported)

	addr := ip("192.0.2.9")
	assert.Equal(t, failed(err), Probe(t.Context(), "probe0", []netip.Addr{addr})[addr])
}
