package installerhttp_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/machinespec/machinespec/adapter/installerhttp"
)

// clock stands still until it is moved.
type clock struct{ elapsed atomic.Int64 }

func (c *clock) now() time.Time { return time.Unix(1e9, c.elapsed.Load()) }

func (c *clock) advance(d time.Duration) { c.elapsed.Add(int64(d)) }

func withClock(t *testing.T) (installerhttp.Config, *clock) {
	t.Helper()
	config, c := rackConfig(t), &clock{}
	config.Now = c.now
	return config, c
}

func TestAfterFiveWrongCodesEvenTheRightOneWaits(t *testing.T) {
	config, clock := withClock(t)
	a := serve(t, config)
	for i := range 5 {
		assert.Equal(t, http.StatusOK, a.call(t, "GET options", "").status, "the right code wins no new guesses")
		assert.Equal(t, http.StatusUnauthorized, a.call(t, "GET options", "", "Authorization", "").status, "no code is no guess")
		got := a.call(t, "GET options", "", "Authorization", "Bearer wrong", "X-Forwarded-For", fmt.Sprint("192.0.2.", i))
		assertProblem(t, got, http.StatusUnauthorized, "UNAUTHORIZED")
	}
	got := a.call(t, "GET options", "")
	assertProblem(t, got, http.StatusTooManyRequests, "TOO_MANY_ATTEMPTS")
	assert.Equal(t, "30", got.header.Get("Retry-After"))

	clock.advance(29*time.Second + time.Millisecond)
	assert.Equal(t, "1", a.call(t, "GET options", "", "Authorization", "Bearer wrong").header.Get("Retry-After"))
	clock.advance(999 * time.Millisecond)
	assert.Equal(t, http.StatusOK, a.call(t, "GET options", "").status)
}

func TestOnlyFiveOfManyConcurrentGuessesAreJudged(t *testing.T) {
	config, _ := withClock(t)
	a := serve(t, config)
	statuses := make([]int, 40)
	var requests sync.WaitGroup
	for i := range statuses {
		requests.Go(func() {
			got, err := a.send(t.Context(), "GET options", "", "Authorization", fmt.Sprint("Bearer guess-", i))
			assert.NoError(t, err)
			statuses[i] = got.status
		})
	}
	requests.Wait()
	counts := map[int]int{}
	for _, status := range statuses {
		counts[status]++
	}
	assert.Equal(t, map[int]int{http.StatusUnauthorized: 5, http.StatusTooManyRequests: 35}, counts)
}

// The requests are made in memory; their addresses are only labels.
func TestClientsBeyondTheTableShareOneAllowance(t *testing.T) {
	config, clock := withClock(t)
	handler := newHandler(t, config)
	from := func(client int, code string) int {
		request := httptest.NewRequest(http.MethodGet, "/v1/installer/draft", nil)
		request.RemoteAddr = fmt.Sprintf("[2001:db8::%x]:1", client)
		request.Header.Set("Authorization", "Bearer "+code)
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		return response.Code
	}
	const table = 4096
	for client := range table + 5 {
		assert.Equal(t, http.StatusUnauthorized, from(client, "wrong"))
	}
	assert.Equal(t, http.StatusTooManyRequests, from(table+5, "wrong"))
	assert.Equal(t, http.StatusOK, from(0, code), "a listed client keeps its own count")
	clock.advance(30 * time.Second)
	assert.Equal(t, http.StatusOK, from(table+5, code))
}
