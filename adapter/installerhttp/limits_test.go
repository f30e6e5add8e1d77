package installerhttp_test

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/machinespec/machinespec/installer"
)

func TestALongListIsRefusedAlone(t *testing.T) {
	server := serve(t, rackConfig(t))
	for items, field := range map[int]string{1025: "links", 500_000: ""} {
		got := server.call(t, "POST validate", `{"links": [`+strings.Repeat("1,", items-1)+"1]}")
		assertProblem(t, got, http.StatusUnprocessableEntity, "INVALID_CONFIG")
		require.Len(t, got.Errors, 1)
		assert.Equal(t, [2]string{"input/limit", field}, [2]string{got.Errors[0].Rule, got.Errors[0].Field})
	}
}

func TestRequestsPastTheLimitAreTurnedAway(t *testing.T) {
	const limit = 64
	config, entered, release := rackConfig(t), make(chan struct{}, limit+1), make(chan struct{})
	facts := config.Facts
	config.Facts = func(ctx context.Context) (installer.Facts, error) {
		entered <- struct{}{}
		<-release
		return facts(ctx)
	}
	server := serve(t, config)
	var waiting sync.WaitGroup
	for range limit {
		waiting.Go(func() {
			got, err := server.send(t.Context(), "POST validate", "{}")
			assert.Equal(t, http.StatusUnprocessableEntity, got.status, "%v", err)
		})
		<-entered
	}
	got := server.call(t, "GET options", "")
	close(release)
	waiting.Wait()
	assertProblem(t, got, http.StatusServiceUnavailable, "BUSY")
	assert.Equal(t, "1", got.header.Get("Retry-After"))
	assert.Equal(t, http.StatusOK, server.call(t, "GET options", "").status)
}
