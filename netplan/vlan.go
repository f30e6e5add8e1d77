package netplan

import "fmt"

// MinVLAN and MaxVLAN bound the IDs that IEEE 802.1Q lets a VLAN have.
const (
	MinVLAN = 1
	MaxVLAN = 4094
)

// FreeVLAN suggests the lowest ID from first to last, both included, that is
// not in used. A used ID of 0 means untagged and takes nothing; one that no
// VLAN can have is an error.
func FreeVLAN(first, last int, used ...int) (Suggestion[int], error) {
	if first < MinVLAN || last > MaxVLAN || first > last {
		return Suggestion[int]{}, fmt.Errorf("cannot search VLANs %d to %d: IDs ascend from %d to %d", first, last, MinVLAN, MaxVLAN)
	}
	var taken [MaxVLAN + 1]bool
	for _, id := range used {
		if id < 0 || id > MaxVLAN {
			return Suggestion[int]{}, fmt.Errorf("%d is not a VLAN ID: IDs run from %d to %d, and 0 is untagged", id, MinVLAN, MaxVLAN)
		}
		taken[id] = true
	}
	for id := first; id <= last; id++ {
		if taken[id] {
			continue
		}
		reason := fmt.Sprintf("the lowest free VLAN from %d to %d", first, last)
		if id > first {
			reason += "; " + describeTakenVLANs(first, id-1)
		}
		return Suggestion[int]{Value: id, Reason: reason}, nil
	}
	return Suggestion[int]{}, errorf(ErrNothingFree, "no free VLAN: %s", describeTakenVLANs(first, last))
}

func describeTakenVLANs(first, last int) string {
	if first == last {
		return fmt.Sprintf("%d is in use", first)
	}
	return fmt.Sprintf("%d to %d are in use", first, last)
}
