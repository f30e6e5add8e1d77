package tree

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	yamlv2 "go.yaml.in/yaml/v2"
	"go.yaml.in/yaml/v4"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/rules"
)

// explainYAMLError turns the parser's complaint into the likely cause. It quotes
// nothing from the text, which may be a Secret.
func (b *builder) explainYAMLError(err error) {
	parse, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		parse = &yaml.LoadError{Message: err.Error()}
	}
	at := b.position(parse.Mark.Line, parse.Mark.Column)
	switch {
	case errors.Is(err, errTooDeep) || parse.Message == errTooDeep.Error():
		b.tooDeep(at)
	case errors.Is(err, errSecondDocument):
		b.fail(at, rules.Syntax.At(nil, "a second document starts here, which kubectl drops because its lines do not end with LF").
			WithHint("save the file with LF or CRLF line ends"))
	case strings.HasPrefix(parse.Message, "unknown anchor"):
		b.fail(at, rules.Syntax.At(nil, "this alias has no anchor earlier in the same document").
			WithHint(`anchors do not reach across "---"; put the value in quotes if the * is text`))
	case parse.Stage == yaml.ReaderStage:
		b.fail(b.firstControlCharacter(), rules.Syntax.At(nil, "the text holds a control character, which YAML does not allow").
			WithHint("remove it, or write it as an escape inside double quotes"))
	default:
		b.failSyntax(b.likelyCause(parse, at))
	}
}

// unread lets a parser check the syntax without building a value.
type unread struct{}

func (unread) UnmarshalYAML(func(any) error) error { return nil }

// askKubectlsParser fails the document if go-yaml v2 would. That one is stricter about
// tabs, a "?" inside braces, the names of anchors and the escape "\/", so it is asked
// only about text that may have one of them.
func (b *builder) askKubectlsParser() {
	text := b.chunk.Text
	if !slices.ContainsFunc([]string{"\t", "?", "&", `\/`}, func(s string) bool { return strings.Contains(text, s) }) {
		return
	}
	err := yamlv2.Unmarshal([]byte(text), new(unread))
	if err == nil {
		return
	}
	parse := &yaml.LoadError{Message: strings.TrimPrefix(err.Error(), "yaml: "), Mark: yaml.Mark{Line: 1, Column: 1}}
	if _, err := fmt.Sscanf(parse.Message, "line %d:", &parse.Mark.Line); err == nil {
		_, parse.Message, _ = strings.Cut(parse.Message, ": ")
	}
	if strings.HasPrefix(parse.Message, "did not find expected ','") {
		parse.Mark.Line += min(strings.Count(err.Error(), "line "), 1) // It counts these from 0.
		b.fail(b.position(parse.Mark.Line, 1), rules.Syntax.At(nil, `kubectl does not read an unquoted "?" inside braces or brackets`).WithHint("put the value in quotes"))
		return
	}
	if strings.Contains(parse.Message, "`") || strings.Contains(parse.Message, "anchor") {
		return // It quotes the text, and is about a value that has been judged already.
	}
	b.fail(b.likelyCause(parse, b.position(parse.Mark.Line, 1)))
}

func (b *builder) likelyCause(parse *yaml.LoadError, at Position) (Position, finding.Finding) {
	line := 0
	for text := range strings.Lines(b.chunk.Text) {
		line++
		if strings.HasPrefix(text, "%YAML") || strings.HasPrefix(text, "%TAG") {
			return b.position(line, 1), rules.Syntax.At(nil, `kubectl cuts a YAML directive off from its document at "---", and then refuses it`).
				WithHint("remove this line")
		}
		if line != parse.Mark.Line && (line != parse.ContextMark.Line || line+1 != parse.Mark.Line) {
			continue
		}
		if before, _, found := strings.Cut(text, "\u00a0"); found {
			return b.position(line, utf8.RuneCountInString(before)+1), rules.Syntax.At(nil, "this is a no-break space, which YAML does not take for a space").
				WithHint("replace it; text copied from a web page often has them")
		}
		indent := text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsSpace))]
		if column := strings.IndexByte(indent, '\t'); column >= 0 {
			return b.position(line, column+1), rules.Syntax.At(nil, "this line is indented with a tab, which YAML does not allow").
				WithHint("indent with spaces")
		}
	}
	problem := rules.Syntax.At(nil, "the YAML does not parse: %s", parse.Message)
	if parse.ContextMsg != "" && parse.ContextMark.Line > 0 {
		problem = rules.Syntax.At(nil, "the YAML does not parse: %s %s that starts on line %d",
			parse.Message, parse.ContextMsg, b.position(parse.ContextMark.Line, 1).Line)
	}
	return at, problem.WithHint(`look for uneven indentation, an unclosed quote or bracket, or an unquoted value that holds ": "`)
}

func (b *builder) firstControlCharacter() Position {
	offset := strings.IndexFunc(b.chunk.Text, func(r rune) bool {
		return unicode.IsControl(r) && !unicode.IsSpace(r) || r == '\v' || r == '\f' || r == 0xFFFE || r == 0xFFFF
	})
	return b.offsetPosition(max(offset, 0))
}

func (b *builder) offsetPosition(offset int) Position {
	before := b.chunk.Text[:offset]
	return b.position(strings.Count(before, "\n")+1, utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])+1)
}

// failSyntax fails with f, unless a template action at or before that line is the
// likelier cause.
func (b *builder) failSyntax(at Position, f finding.Finding) {
	line := 0
	for text := range strings.Lines(b.chunk.Text) {
		line++
		before, _, found := strings.Cut(text, "{{")
		start := b.position(line, utf8.RuneCountInString(before)+1)
		if start.Line > at.Line {
			break
		}
		// Further up, "{{" in a comment or inside a value is only text.
		bare := strings.Trim(before, " \t-") == "" || strings.HasSuffix(before, ": ")
		if found && (start.Line == at.Line || bare && start.Line >= at.Line-2) {
			b.fail(start, rules.Template.At(nil, "this is a template that has not been rendered").
				WithHint("pipe the rendered chart in: helm template CHART | machinespec check -"))
			return
		}
	}
	b.fail(at, f)
}
