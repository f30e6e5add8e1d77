package shape

import (
	"slices"
	"strings"
)

// Rules is a validate tag, split into what holds for a value and for its parts.
type Rules struct {
	Required, OmitEmpty bool
	// Checks are the other tags before any dive.
	Checks []Check
	// Standard is the tag of the checks that the validator knows: all but format.
	Standard string
	// Keys and Items are the rules after dive, or nil.
	Keys, Items *Rules
}

// Check is one tag, such as max=63.
type Check struct {
	Tag, Name, Param string
}

// Choices returns the values of a oneof check.
func (c Check) Choices() []string {
	choices := strings.Fields(c.Param)
	for i, choice := range choices {
		choices[i] = strings.Trim(choice, "'")
	}
	return choices
}

func parseRules(tag string) Rules {
	if tag == "" {
		return Rules{}
	}
	return parseWords(strings.Split(tag, ","))
}

func parseWords(words []string) Rules {
	var rules Rules
	for i, word := range words {
		switch word {
		case "required":
			rules.Required = true
		case "omitempty":
			rules.OmitEmpty = true
		case "dive":
			rest := words[i+1:]
			if end := slices.Index(rest, "endkeys"); end > 0 && rest[0] == "keys" {
				rules.Keys, rest = new(parseWords(rest[1:end])), rest[end+1:]
			}
			rules.Items = new(parseWords(rest))
			return rules
		default:
			name, param, _ := strings.Cut(word, "=")
			rules.Checks = append(rules.Checks, Check{Tag: word, Name: name, Param: param})
			if name != "format" {
				rules.Standard = strings.TrimPrefix(rules.Standard+","+word, ",")
			}
		}
	}
	return rules
}
