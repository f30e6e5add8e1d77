package machinespec

import (
	"cmp"
	"embed"
	"fmt"
	"net/netip"
	"regexp"
	"strings"

	"go4.org/netipx"

	"github.com/machinespec/machinespec/cpms"
	"github.com/machinespec/machinespec/internal/spelling"
	"github.com/machinespec/machinespec/netplan"
)

//go:embed starters/*.yaml
var starters embed.FS

// StarterOptions adjust a file to start from.
type StarterOptions struct {
	// Platform is that of a ControlPlaneMachineSet, in any letter case. It is OpenStack by default.
	Platform cpms.Platform
	// Used are addresses that a KMetal's ranges must avoid.
	Used []netipx.IPRange
}

// Starter returns a short, commented file of a kind, with no error and no warning.
// Each value that only its user can know has a comment that starts with CHANGE.
func Starter(kind string, opts StarterOptions) ([]byte, error) {
	k, err := LookupKind(kind)
	if err != nil {
		return nil, fmt.Errorf("there is no kind %q; use %s", kind, spelling.Or(kindsWithStarters()))
	}
	text, ok := starter(strings.ToLower(k.Name))
	isSet, isKMetal := k.Name == "ControlPlaneMachineSet", strings.HasPrefix(strings.ToLower(k.Name), "kmetal")
	switch {
	case !ok:
		what := cmp.Or(notWritten[k.Name], "part of a ControlPlaneMachineSet")
		return nil, fmt.Errorf("%s is %s, so there is no file to start from", k.Name, what)
	case opts.Platform != "" && !isSet:
		return nil, fmt.Errorf("only a ControlPlaneMachineSet has a platform, and %s has none", k.Name)
	case opts.Used != nil && !isKMetal:
		return nil, fmt.Errorf("only a KMetal's ranges avoid addresses, and not those of %s", k.Name)
	case isSet:
		text, err = withPlatform(text, cmp.Or(opts.Platform, cpms.OpenStack))
	case isKMetal:
		text, err = withRanges(text, opts.Used)
	}
	return []byte(text), err
}

var notWritten = map[string]string{
	"installer-options": "what machinespec installer options prints",
	"installer-node":    "what machinespec installer validate writes for a draft",
}

func kindsWithStarters() (names []string) {
	for _, k := range Kinds() {
		if _, ok := starter(strings.ToLower(k.Name)); ok {
			names = append(names, k.Name)
		}
	}
	return names
}

func starter(name string) (text string, ok bool) {
	data, err := starters.ReadFile("starters/" + name + ".yaml")
	return string(data), err == nil
}

// insert puts some lines in the place of the one that holds only word, at its indentation.
func insert(text, word, lines string) string {
	return regexp.MustCompile(`(?m)^ *`+word+`$`).ReplaceAllStringFunc(text, func(line string) string {
		indent := strings.TrimSuffix(line, word)
		return indent + strings.ReplaceAll(strings.TrimSpace(lines), "\n", "\n"+indent)
	})
}

func withPlatform(text string, platform cpms.Platform) (string, error) {
	var known []string
	for _, spec := range cpms.TypedSpecs() {
		known = append(known, string(spec.Platform()))
		if strings.EqualFold(string(platform), string(spec.Platform())) {
			parts, _ := starter("platform-" + strings.ToLower(string(platform)))
			value, domains, _ := strings.Cut(parts, "---\n")
			return insert(insert(text, "DOMAINS", domains), "SPEC", value), nil
		}
	}
	return "", fmt.Errorf("there is no platform %q; use %s", platform, spelling.Or(known))
}

func withRanges(text string, used []netipx.IPRange) (string, error) {
	entries := make([]netplan.Entry[string], len(used))
	for i, r := range used {
		entries[i].Range = r
	}
	free := netplan.NewSet(entries...).Allocator()
	spec, _ := starter("kmetal-spec")
	for _, wanted := range []struct {
		word, first string
		bits        int
	}{{"SERVICES", "10.96.0.0/16", 16}, {"PODS", "10.16.0.0/16", 16}, {"EXTERNAL", "192.0.2.0/24", 24}, {"POOL", "198.51.100.0/24", 26}} {
		var prefix netip.Prefix
		for _, within := range []string{wanted.first, "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.65.0.0/16", "198.18.0.0/15"} {
			if !prefix.IsValid() {
				prefix, _ = free.Next(netip.MustParsePrefix(within), wanted.bits) // It is zero if nothing is free.
			}
		}
		if !prefix.IsValid() {
			return "", fmt.Errorf("the addresses in use leave no private /%d: %w", wanted.bits, netplan.ErrNothingFree)
		}
		text := prefix.String()
		switch wanted.word {
		case "EXTERNAL":
			spec = strings.ReplaceAll(spec, "GATEWAY", prefix.Addr().Next().String())
		case "POOL": // MetalLB would hand out a CIDR's .0 too.
			text = netplan.Usable(prefix).String()
		}
		spec = strings.ReplaceAll(spec, wanted.word, text)
	}
	return insert(text, "SPEC", spec), nil
}
