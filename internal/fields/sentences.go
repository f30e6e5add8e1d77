package fields

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/formats"
	"github.com/machinespec/machinespec/internal/rules"
	"github.com/machinespec/machinespec/internal/secrets"
	"github.com/machinespec/machinespec/internal/shape"
	"github.com/machinespec/machinespec/internal/spelling"
	"github.com/machinespec/machinespec/internal/trail"
)

const keySubject = "the key"

func (w *walker) subject() string {
	if w.inKey {
		return keySubject
	}
	return w.trail.Subject()
}

func (w *walker) missing(tag *shape.Rules) finding.Finding {
	f := rules.Required.At(w.trail.Path(), "%s is required", w.subject())
	if strings.HasSuffix(f.Path, "]") {
		f = rules.Required.At(w.trail.Path(), "%s must not be empty", w.subject())
	}
	for _, check := range tag.Checks {
		switch check.Name {
		case "format":
			return f.WithHint("%s", formats.Get(check.Param).Hint)
		case "oneof":
			return f.WithHint("use %s", listChoices(check.Choices()))
		}
	}
	return f
}

// broken words a failed check. The tags here are all that types may use.
func (w *walker) broken(v reflect.Value, check shape.Check, secret bool) finding.Finding {
	path, subject := w.trail.Path(), w.subject()
	switch {
	case check.Name == "format" && secret:
		format := formats.Get(check.Param)
		return rules.Format.At(path, "%s is not %s", subject, format.Noun).WithHint("%s", format.Hint)
	case check.Name == "format":
		return misshapen(path, subject, v.String(), formats.Get(check.Param))
	case check.Name == "oneof" && v.Kind() == reflect.String:
		return notAChoice(path, subject+" "+secrets.Quote(subject, v.String()), v.String(), check.Choices())
	case check.Name == "oneof":
		return notAChoice(path, fmt.Sprintf("%s %d", subject, v.Interface()), "", check.Choices())
	case check.Name == "min" || check.Name == "max":
		return outOfBounds(path, subject, v, check)
	}
	panic("fields: no sentence for the tag " + check.Tag)
}

func misshapen(path *field.Path, subject, text string, format formats.Format) finding.Finding {
	quoted := strconv.Quote(text)
	if subject != keySubject {
		quoted = secrets.Quote((&trail.Trail{Root: path}).Subject(), text)
	}
	f := rules.Format.At(path, "%s %s is not %s", subject, quoted, format.Noun)
	switch {
	case format.Match(strings.TrimSpace(text)):
		return f.WithHint("remove the white space around it")
	case format.Match(strings.ToLower(text)) && quoted[0] == '"':
		return f.WithHint("write it in lower case: %s", strings.ToLower(text))
	}
	return f.WithHint("%s", format.Hint)
}

func notAChoice(path *field.Path, subject, text string, choices []string) finding.Finding {
	f := rules.Enum.At(path, "%s is not %s", subject, listChoices(choices))
	if nearest, ok := spelling.Nearest(text, choices); ok {
		return f.WithHint("did you mean %s?", nearest)
	}
	return f
}

func listChoices(choices []string) string {
	if i := slices.Index(choices, ""); i >= 0 {
		choices = slices.Clone(choices)
		choices[i] = `""`
	}
	return spelling.Or(choices)
}

func outOfBounds(path *field.Path, subject string, v reflect.Value, check shape.Check) finding.Finding {
	bound := map[string]string{"min": "at least", "max": "at most"}[check.Name] + " " + check.Param
	var size string
	switch v.Kind() {
	case reflect.String:
		size = spelling.Count(utf8.RuneCountInString(v.String()), "character")
	case reflect.Slice, reflect.Map:
		size = spelling.Count(v.Len(), "item")
	default:
		return rules.Range.At(path, "%s is %v, but must be %s", subject, v.Interface(), bound)
	}
	if v.Len() == 0 {
		return rules.Required.At(path, "%s must not be empty", subject)
	}
	return rules.Length.At(path, "%s has %s, but must have %s", subject, size, bound)
}
