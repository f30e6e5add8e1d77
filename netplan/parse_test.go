package netplan_test

import (
	"errors"
	"net/netip"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go4.org/netipx"

	"github.com/machinespec/machinespec/netplan"
)

var goodTexts = []struct {
	text    string
	allowed netplan.Spelling
	want    string
}{
	{"10.0.0.0/30", netplan.CIDR, "10.0.0.0-10.0.0.3"},
	{"10.0.0.0/30", netplan.LooseCIDR, "10.0.0.0-10.0.0.3"},
	{"10.0.0.2/30", netplan.LooseCIDR, "10.0.0.0-10.0.0.3"},
	{"0.0.0.0/0", netplan.CIDR, "0.0.0.0-255.255.255.255"},
	{"FD00::/126", netplan.CIDR, "fd00::-fd00::3"},
	{"::/80", netplan.CIDR, "::-::ffff:255.255.255.255"},
	{"10.0.0.7", netplan.Address, "10.0.0.7-10.0.0.7"},
	{"10.0.0.7 - 10.0.1.0", netplan.Hyphen, "10.0.0.7-10.0.1.0"},
	{"10.0.0.7-10.0.0.7", netplan.Hyphen, "10.0.0.7-10.0.0.7"},
	{"10.0.0.7..10.0.0.9", netplan.Dots, "10.0.0.7-10.0.0.9"},
	{"::..::5", netplan.Dots, "::-::5"},
}

var badTexts = []struct {
	text    string
	allowed netplan.Spelling
	kind    error
	cause   string
}{
	{"", netplan.CIDR, netplan.ErrSyntax, "is not a CIDR"},
	{"office", netplan.AnySpelling, netplan.ErrSyntax, "a CIDR, one address, first-last or first..last"},
	{"10.0.0.256/24", netplan.CIDR, netplan.ErrSyntax, ">255"},
	{"10.0.0.010", netplan.Address, netplan.ErrSyntax, "leading zero"},
	{"10.0.0.0/33", netplan.CIDR, netplan.ErrSyntax, "from 0 to 32"},
	{"10.0.0.0/024", netplan.CIDR, netplan.ErrSyntax, "from 0 to 32"},
	{"fd00::/129", netplan.CIDR, netplan.ErrSyntax, "from 0 to 128"},
	{" 10.0.0.0/8", netplan.CIDR, netplan.ErrSyntax, `" 10.0.0.0"`},
	{"10.0.0.1-9", netplan.Hyphen, netplan.ErrSyntax, `"9"`},
	{"10.0.0.1 .. 10.0.0.2", netplan.Dots, netplan.ErrSyntax, `"10.0.0.1 "`},
	{"10.0.0.1...10.0.0.2", netplan.Dots, netplan.ErrSyntax, `".10.0.0.2"`},
	{"10.0.0.1-10.0.0.2-10.0.0.3", netplan.Hyphen, netplan.ErrSyntax, `"10.0.0.2-10.0.0.3"`},
	{"fe80::1%eth0", netplan.Address, netplan.ErrSyntax, "zone"},
	{"fe80::1-fe80::2%eth0", netplan.Hyphen, netplan.ErrSyntax, "zone"},
	{"::ffff:10.0.0.0/120", netplan.CIDR, netplan.ErrSyntax, "write 10.0.0.0"},
	{"10.0.0.7", netplan.CIDR, netplan.ErrSpelling, "written as one address"},
	{"10.0.0.0/8", netplan.Address | netplan.Dots, netplan.ErrSpelling, "must be one address or first..last"},
	{"10.0.0.1-10.0.0.2", netplan.Dots, netplan.ErrSpelling, "written as first-last"},
	{"10.0.0.7", 0, netplan.ErrSpelling, "must be nothing"},
	{"10.0.0.7/24", netplan.CIDR, netplan.ErrHostBits, "10.0.0.0/24"},
	{"10.0.0.9..10.0.0.7", netplan.Dots, netplan.ErrReversed, "10.0.0.9 is above 10.0.0.7"},
	{"10.0.0.1-fd00::1", netplan.Hyphen, netplan.ErrMixedFamilies, "mixes"},
	{"fd00::1-10.0.0.1", netplan.Hyphen, netplan.ErrMixedFamilies, "mixes"},
}

func TestParseReadsEachSpelling(t *testing.T) {
	for _, test := range goodTexts {
		r, err := netplan.Parse(test.text, test.allowed)
		require.NoError(t, err)
		assert.Equal(t, test.want, r.String())
	}
}

func TestParseNamesTheCause(t *testing.T) {
	for _, test := range badTexts {
		t.Run(test.text, func(t *testing.T) {
			_, err := netplan.Parse(test.text, test.allowed)
			require.ErrorIs(t, err, test.kind)
			assert.ErrorContains(t, err, test.cause)
		})
	}
}

func TestFormatPrefersTheShortestAllowedSpelling(t *testing.T) {
	one := netipx.MustParseIPRange("10.0.0.1-10.0.0.1")
	odd := netipx.MustParseIPRange("10.0.0.1-10.0.0.2")
	assert.Equal(t, "10.0.0.1", netplan.Format(one, netplan.AnySpelling))
	assert.Equal(t, "10.0.0.1/32", netplan.Format(one, netplan.LooseCIDR|netplan.Hyphen))
	assert.Equal(t, "10.0.0.1-10.0.0.2", netplan.Format(odd, netplan.AnySpelling))
	assert.Equal(t, "10.0.0.1-10.0.0.2", netplan.Format(odd, netplan.CIDR))
	assert.Equal(t, "zero IPRange", netplan.Format(netipx.IPRange{}, netplan.Address))
}

func TestUsableLeavesOutTheEndsOfLargerPrefixes(t *testing.T) {
	for prefix, want := range map[string]string{
		"10.0.0.6/30": "10.0.0.5-10.0.0.6",
		"10.0.0.6/31": "10.0.0.6-10.0.0.7",
		"10.0.0.6/32": "10.0.0.6-10.0.0.6",
		"0.0.0.0/0":   "0.0.0.1-255.255.255.254",
		"fd00::/126":  "fd00::1-fd00::2",
		"fd00::/127":  "fd00::-fd00::1",
	} {
		assert.Equal(t, want, netplan.Usable(netip.MustParsePrefix(prefix)).String())
	}
	assert.True(t, netplan.Usable(netip.Prefix{}).IsZero())
}

func FuzzParse(f *testing.F) {
	for _, seed := range goodTexts {
		f.Add(seed.text, uint8(seed.allowed))
	}
	for _, seed := range badTexts {
		f.Add(seed.text, uint8(seed.allowed))
	}
	f.Add("::ffff:0:0/80", uint8(netplan.LooseCIDR))
	f.Fuzz(func(t *testing.T, text string, flags uint8) {
		allowed := netplan.Spelling(flags)
		r, err := netplan.Parse(text, allowed)
		if err != nil {
			assert.True(t, r.IsZero())
			assert.Equal(t, 1, kindsOf(err), err)
			require.ErrorContains(t, err, strconv.Quote(text))
			assert.NotRegexp(t, `[\x00-\x1f\x7f]`, err.Error())
			return
		}
		require.True(t, r.IsValid())
		assert.Positive(t, netplan.Size(r).Sign())

		loose, err := netplan.Parse(text, netplan.AnySpelling)
		require.NoError(t, err)
		assert.Equal(t, r, loose, "allowing more spellings changed the meaning")

		again, err := netplan.Parse(netplan.Format(r, allowed), allowed)
		require.NoError(t, err)
		assert.Equal(t, r, again)
	})
}

func kindsOf(err error) (count int) {
	for _, kind := range []error{netplan.ErrSyntax, netplan.ErrSpelling, netplan.ErrHostBits, netplan.ErrReversed, netplan.ErrMixedFamilies} {
		if errors.Is(err, kind) {
			count++
		}
	}
	return count
}
