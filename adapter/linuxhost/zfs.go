package linuxhost

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
)

const zfsPrefix = "zfs:"

// zfsPool is a pool that is imported.
type zfsPool struct {
	name, guid string
	// mounts always holds zfsPrefix and the name, since a pool holds its disks with nothing mounted too.
	mounts []string
}

// shareZFSMounts gives each member of an imported pool the mounts of that pool.
// The kernel shows them on no device, so the members would look unused.
func (r *reader) shareZFSMounts(ctx context.Context, devices []blockDevice) {
	for _, pool := range r.zfsPools() {
		listed, err := r.zpoolMembers(ctx, pool.name)
		labelled := false
		(&blockDevice{Children: devices}).walk(func(device *blockDevice) {
			isZFS := device.FSType == "zfs_member"
			switch {
			case listed[device.Name], isZFS && (device.Label == pool.name || pool.guid != "" && device.UUID == pool.guid):
				device.Mountpoints, labelled = slices.Concat(device.Mountpoints, pool.mounts), true
			case isZFS && device.Label == "" && err != nil:
				// The label of a spare or a cache names no pool, so it may be this one's.
				device.Mountpoints = append(device.Mountpoints, zfsPrefix)
			}
		})
		if err != nil && !labelled {
			r.note("members of the ZFS pool "+pool.name, err)
		}
	}
}

func (r *reader) zfsPools() []zfsPool {
	const kstats = "proc/spl/kstat/zfs"
	mounts, _ := r.mountTable() // Without it the pools are still found, and their members are in use.
	names := map[string]bool{}
	for _, file := range r.glob(kstats+"/*/state", kstats+"/*/txgs") {
		names[path.Base(path.Dir(file))] = true
	}
	for source := range mounts {
		if name, isPool := strings.CutPrefix(source, zfsPrefix); isPool {
			names[name] = true
		}
	}
	var pools []zfsPool
	for _, name := range slices.Sorted(maps.Keys(names)) {
		guid := r.attribute(path.Join(kstats, name), "guid")
		pools = append(pools, zfsPool{name: name, guid: guid, mounts: append(mounts[zfsPrefix+name], zfsPrefix+name)})
	}
	return pools
}

// zpoolMembers returns kernel names. Unlike labels, it needs neither lsblk nor udev.
func (r *reader) zpoolMembers(ctx context.Context, pool string) (map[string]bool, error) {
	out, err := r.run(ctx, "zpool", "status", "-L", "-P", "--", pool)
	members := map[string]bool{}
	for line := range strings.Lines(string(out)) {
		if fields := strings.Fields(line); len(fields) > 1 && strings.HasPrefix(fields[0], "/dev/") {
			members[path.Base(fields[0])] = true
		}
	}
	return members, err
}
