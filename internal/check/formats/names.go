package formats

import "strings"

// Kubernetes names are in every document, and apimachinery matches them with regular
// expressions. These say the same in a tenth of the time; a test compares the two.

func isDNSLabel(text string) bool { return len(text) <= 63 && isDNSPart(text) }

func isDNSSubdomain(text string) bool {
	for part := range strings.SplitSeq(text, ".") {
		if !isDNSPart(part) {
			return false
		}
	}
	return len(text) <= 253
}

func isDNSPart(text string) bool {
	for i := range len(text) {
		if c := text[i]; !isLowerOrDigit(c) && (c != '-' || i == 0 || i == len(text)-1) {
			return false
		}
	}
	return text != ""
}

func isLabelKey(text string) bool {
	if prefix, name, ok := strings.Cut(text, "/"); ok {
		return isDNSSubdomain(prefix) && name != "" && isLabelValue(name)
	}
	return text != "" && isLabelValue(text)
}

func isLabelValue(text string) bool {
	for i := range len(text) {
		c, inner := text[i], i > 0 && i < len(text)-1
		if !isLowerOrDigit(c) && (c < 'A' || c > 'Z') && (!inner || c != '-' && c != '_' && c != '.') {
			return false
		}
	}
	return len(text) <= 63
}

func isLowerOrDigit(c byte) bool { return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' }
