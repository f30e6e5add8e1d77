// Package secrets recognises text that must stay out of messages and excerpts, also
// when a slip has put it where it does not belong.
package secrets

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/machinespec/machinespec/internal/spelling"
)

// IsKey reports whether a key usually holds a secret. It knows near misses too, as
// a misspelt key is what gets a finding.
func IsKey(key string) bool {
	if len(key) < 4 {
		return false
	}
	word := spelling.Fold(key)
	has := func(part string) bool { return strings.Contains(word, part) }
	near := func(secret string) bool {
		d := len(word) - len(secret)
		return -2 <= d && d <= 2 && word[0] == secret[0] && levenshtein.ComputeDistance(word, secret) <= 2
	}
	return has("data") && (word == "data" || has("stringdata") || mentionsUserData(word)) || near("userdata") ||
		has("token") || near("jointoken") || has("password") || has("privatekey") || has("serviceaccount.json") || has("lastappliedconfiguration")
}

// mentionsUserData passes over userDataSecret, which only names a Secret.
func mentionsUserData(lower string) bool {
	return strings.Count(lower, "userdata") > strings.Count(lower, "userdatasecret")
}

// InText reports whether text holds a secret that has no key of its own: a script,
// user data or a token inside quoted JSON or YAML, or a password inside a URL.
func InText(text string) bool {
	_, authority, isURL := strings.Cut(text, "://")
	lower := strings.ToLower(text)
	return isURL && strings.Contains(authority, "@") || strings.Contains(strings.TrimSpace(text), "\n") ||
		mentionsUserData(lower) ||
		slices.ContainsFunc([]string{"#cloud-config", "#!/", "token:", `token"`, "password:"}, func(sign string) bool { return strings.Contains(lower, sign) })
}

// Quote returns the value of the field or entry called name, in quotes for a
// message, or a stand-in if it may be secret.
func Quote(name, value string) string {
	if _, key, inMap := strings.Cut(name, "["); inMap {
		name = key[:max(len(key)-1, 0)]
	}
	if IsKey(name) || InText(value) {
		return "(not shown)"
	}
	return strconv.Quote(value)
}
