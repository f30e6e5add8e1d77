// Package secrets is the one policy on what is not printed unless asked for. It covers
// results, messages, paths and excerpts.
//
// A result hides what is known to be secret. A finding hides more, since it is about a
// mistake, and a mistake may have put a secret under the wrong key.
package secrets

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agnivade/levenshtein"

	"github.com/machinespec/machinespec/internal/spelling"
)

// Mask stands in for every secret.
const Mask = "(masked)"

// keySuffixes end the keys that hold a secret, as [spelling.Fold] spells them.
var keySuffixes = []string{
	"userdata", "customdata", "token", "password", "passwd", "passphrase", "privatekey", "secretkey", "secretaccesskey", "apikey",
	"clientsecret", "sharedsecret", "serviceaccount.json", "lastappliedconfiguration",
}

// IsKey reports whether a key holds a secret. One that names a Secret, such as userDataSecret, does not.
func IsKey(key string) bool {
	word := spelling.Fold(key)
	return word == "secret" || slices.ContainsFunc(keySuffixes, func(suffix string) bool { return strings.HasSuffix(word, suffix) })
}

// suspectKeys hold the values of a Secret, or get a join token that is pasted on the wrong line.
var suspectKeys = []string{"data", "stringdata", "literals", "substitute", "joinaddress", "cafingerprint"}

// MayBeKey reports whether a finding must not show the value of a key: it holds a
// secret, is a misspelling of such a key, or is often given a secret by mistake.
func MayBeKey(key string) bool {
	const mostRemembered = 4096
	if answer, ok := judged.Load(key); ok {
		return answer.(bool)
	}
	answer := mayBeKey(key)
	if len(key) < 100 && judgedCount.Add(1) < mostRemembered {
		judged.Store(strings.Clone(key), answer)
	}
	return answer
}

// judged remembers the first answers of MayBeKey. An excerpt asks about every key of a
// document, and most documents have the same few.
var (
	judged      sync.Map
	judgedCount atomic.Int64
)

func mayBeKey(key string) bool {
	word := spelling.Fold(key)
	if len(word) < 4 {
		return false
	}
	has := func(part string) bool { return strings.Contains(word, part) }
	near := func(secret string) bool {
		d := len(word) - len(secret)
		return -2 <= d && d <= 2 && word[0] == secret[0] && levenshtein.ComputeDistance(word, secret) <= 2
	}
	return IsKey(key) || slices.Contains(suspectKeys, word) || has("userdata") && !has("userdatasecret") || has("stringdata") ||
		has("token") || has("password") || has("privatekey") || near("userdata") || near("jointoken") || near("cafingerprint")
}

// InText reports whether text holds a secret that [Redact] would mask.
func InText(text string) bool { return Redact(text) != text }

// Redact masks the secrets that have no key of their own: a boot script or a private key,
// the user and password in a URL, and all that follows a word such as password= or "token":.
func Redact(text string) string {
	if strings.HasPrefix(text, "#!/") || strings.Contains(text, "PRIVATE KEY-----") ||
		strings.Contains(text, "\n") && (strings.Contains(text, "cloud-config") || strings.Contains(text, "#!/")) {
		return Mask
	}
	if !strings.Contains(text, ":") && !strings.Contains(text, "=") {
		return text
	}
	return redactAssignment(redactURLs(text))
}

func redactURLs(text string) string {
	var out strings.Builder
	for {
		before, rest, isURL := strings.Cut(text, "://")
		if !isURL {
			return out.String() + text
		}
		out.WriteString(before + "://")
		word := rest[:min(len(rest), 2048)]
		if end := strings.IndexAny(word, " \t\r\n\"',"); end >= 0 {
			word = word[:end]
		}
		// A password may hold a slash, but then a colon comes before it.
		at, first := strings.LastIndexByte(word, '@'), strings.IndexAny(word, ":/@")
		if at > 0 && (word[first] == '@' && !strings.HasSuffix(before, "ssh") || word[first] == ':' && !startsWithPort(word[first+1:])) {
			out.WriteString(Mask)
			rest = rest[at:]
		}
		text = rest
	}
}

func startsWithPort(text string) bool {
	rest := strings.TrimLeft(text, "0123456789")
	return rest != text && strings.HasPrefix(rest, "/")
}

func redactAssignment(text string) string {
	isWord := func(r rune) bool {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || r == '_' || r == '-' || r == '.'
	}
	for start := 0; ; {
		i := strings.IndexAny(text[start:], ":=")
		if i < 0 {
			return text
		}
		before := strings.TrimRight(text[start:start+i], `"'\ `)
		start += i + 1
		if key := before[len(strings.TrimRightFunc(before, isWord)):]; IsKey(key) && key != "Secret" && isValue(text[start:]) {
			return text[:start] + Mask
		}
	}
}

func isValue(text string) bool {
	value := strings.TrimSpace(text)
	return value != "" && !strings.HasPrefix(value, "true") && !strings.HasPrefix(value, "false")
}

// InMessage returns text as a finding may show it. Text of several lines is most likely a misplaced script.
func InMessage(text string) string {
	if strings.Contains(strings.TrimSpace(text), "\n") {
		return Mask
	}
	return Redact(text)
}

// CanShow reports whether a finding may show the value of the field or entry called name.
func CanShow(name, value string) bool {
	if _, key, inMap := strings.Cut(name, "["); inMap && MayBeKey(strings.TrimSuffix(key, "]")) {
		return false
	}
	field, _, _ := strings.Cut(name, "[")
	return !MayBeKey(field) && InMessage(value) == value
}

// Quote returns the value of the field or entry called name in quotes, or [Mask].
func Quote(name, value string) string {
	if !CanShow(name, value) {
		return Mask
	}
	return strconv.Quote(value)
}
