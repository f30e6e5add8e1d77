package testkit

import (
	"crypto/subtle"
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

// Fuzz lets the fuzzer drive a property's draws. A seed stands for a long stream of
// them, and the bytes alter its start: short inputs keep the fuzzer's minimizing quick.
func Fuzz(f *testing.F, property func(*rapid.T)) {
	f.Helper()
	for seed := range uint64(16) {
		f.Add(seed, []byte{})
	}
	f.Fuzz(func(t *testing.T, seed uint64, changes []byte) {
		var key [32]byte
		binary.LittleEndian.PutUint64(key[:], seed)
		draws := make([]byte, 32<<10)
		_, _ = rand.NewChaCha8(key).Read(draws) // It never fails.
		subtle.XORBytes(draws, draws, changes)
		rapid.MakeFuzz(property)(t, draws)
	})
}
