package installer

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check"
	"github.com/machinespec/machinespec/internal/spelling"
)

var (
	disksPath     = pathOf("storage.disks")
	dataDisksPath = pathOf("storage.dataDisks")
	arraysPath    = pathOf("storage.mdArrays")
)

// deviceRef is a place where a draft names a device.
type deviceRef struct {
	path *field.Path
	text string
	// device is zero if there is no such device.
	device
}

// diskEntry is an item of disks or of dataDisks. The older form has one path for all its parts.
type diskEntry struct {
	deviceRef
	use                DiskUse
	class              string
	usePath, classPath *field.Path
}

func (c *checker) checkStorage() {
	storage := &c.draft.Storage
	if len(storage.Disks) > 0 && len(storage.DataDisks) > 0 {
		c.report(ruleTwoDiskLists.At(dataDisksPath, "dataDisks is the older form of disks, and cannot be given with it").
			WithHint("move each device to disks, with use: compute").WithRelated(disksPath))
	}
	c.checkArrays()
	entries := c.diskEntries()
	if len(entries) > 0 && c.host.disksUnknown && !c.host.isAny {
		c.report(ruleUnchecked.At(disksPath, "the host facts list no disks, so these devices were not checked").
			WithHint("make sure that they exist and hold nothing of value, as they will be erased"))
	}
	c.checkDevices(append(c.memberRefs(), mapped(entries, func(e diskEntry) deviceRef { return e.deviceRef })...))
	for i, array := range storage.MDArrays {
		if path := arraysPath.Index(i).Child("level"); c.isValid(path) && *array.Level == 0 {
			c.report(ruleRAIDZero.At(path, "RAID 0 has no redundancy: one failed member loses the whole array").WithHint("use level 1 or 10 for data that matters"))
		}
	}
	for i, array := range storage.MDArrays {
		c.checkMembersAlike(arraysPath.Index(i), array)
	}
	c.checkUses(entries)
	c.checkClasses(entries)
	c.checkRoomForVMs()
	c.checkLayout()
}

func (c *checker) checkArrays() {
	storage, names := &c.draft.Storage, check.Seen{}
	listed := map[string]bool{}
	for _, path := range append(mapped(storage.Disks, func(d DataDisk) string { return d.Device }), storage.DataDisks...) {
		listed[path] = true
	}
	for i, array := range storage.MDArrays {
		path := arraysPath.Index(i).Child("name")
		if !c.passesTags(path) {
			continue
		}
		c.report(names.Once(ruleRepeated, path, "the array name", array.Name)...)
		if !listed[array.path()] && !c.unread(disksPath) && !c.unread(dataDisksPath) {
			c.report(ruleArrayUnused.At(path, "the array %s would be built and never used", array.Name).
				WithHint("add {device: %s, use: compute} to storage.disks", array.path()))
		}
	}
	offered := c.catalog.RAID.Levels
	for i, array := range storage.MDArrays {
		if path := arraysPath.Index(i).Child("level"); c.passesTags(path) && c.levelOf(array) == nil {
			c.report(check.Offer(ruleRAIDLevel.At(path, "this installer does not offer RAID %d", *array.Level), mapped(offered, MDLevel.name)))
		}
	}
	for i, array := range storage.MDArrays {
		switch path, level, count := arraysPath.Index(i).Child("members"), c.levelOf(array), len(array.Members); {
		case level == nil:
		case count < level.MinMembers:
			c.report(ruleRAIDMemberCount.At(path, "%s needs at least %d members, not %d", level.name(), level.MinMembers, count))
		case level.EvenMembers && count%2 != 0:
			c.report(ruleRAIDMemberCount.At(path, "%s needs an even number of members, not %d", level.name(), count))
		}
	}
}

// levelOf returns nil unless the array has a level that is on offer.
func (c *checker) levelOf(array MDArray) *MDLevel {
	if level, ok := find(c.catalog.RAID.Levels, func(l MDLevel) bool { return array.Level != nil && l.Level == *array.Level }); ok {
		return &level
	}
	return nil
}

func (c *checker) memberRefs() []deviceRef {
	var refs []deviceRef
	for i, array := range c.draft.Storage.MDArrays {
		for j, member := range array.Members {
			refs = append(refs, deviceRef{arraysPath.Index(i).Child("members").Index(j), member, device{disk: c.host.disks[member]}})
		}
	}
	return refs
}

func (c *checker) diskEntries() []diskEntry {
	var entries []diskEntry
	storage := &c.draft.Storage
	all := c.devicesOf(storage)
	for i, disk := range storage.Disks {
		path := disksPath.Index(i)
		device, _ := all.resolve(disk.Device)
		entries = append(entries, diskEntry{deviceRef{path.Child("device"), disk.Device, device}, disk.Use, disk.Class, path.Child("use"), path.Child("class")})
	}
	if len(entries) > 0 {
		return entries
	}
	for i, text := range storage.DataDisks {
		path := dataDisksPath.Index(i)
		device, exists := all.resolve(text)
		entry := diskEntry{deviceRef: deviceRef{path, text, device}, use: UseCompute, usePath: path, classPath: path}
		if exists {
			entry.class = device.defaultClass()
		}
		entries = append(entries, entry)
	}
	return entries
}

func (c *checker) checkDevices(refs []deviceRef) {
	seen, spare := check.Seen{}, c.spareDisks()
	for _, ref := range refs {
		switch {
		case !c.passesTags(ref.path):
		case ref.device == device{}:
			c.reportNoDevice(ref, spare)
		case ref.disk != nil && c.whyUnfit(ref.disk) != "":
			c.report(check.Offer(ruleDiskUnfit.At(ref.path, "%s %s", ref.disk.path(), c.whyUnfit(ref.disk)), spare))
		default:
			c.report(seen.Once(ruleRepeated, ref.path, "the device", ref.device.path())...)
		}
	}
	for _, ref := range refs {
		if ref.disk == nil || !c.isValid(ref.path) {
			continue
		}
		if signatures := ref.disk.Signatures; len(signatures) > 0 {
			c.report(ruleDiskNotBlank.At(ref.path, "%s is not blank (it has %s), and will be erased", ref.disk.path(), spelling.And(signatures)))
		}
		if ref.disk.Removable || ref.disk.Transport == "usb" {
			c.report(ruleDiskRemovable.At(ref.path, "%s is removable or on USB; what is stored there goes when it is unplugged", ref.disk.path()))
		}
	}
}

func (c *checker) reportNoDevice(ref deviceRef, spare []string) {
	switch {
	case !strings.HasPrefix(ref.text, "/dev/md/"):
		// No near name is offered: a guess at which disk to erase could be wrong.
		c.report(check.Offer(ruleNoDevice.At(ref.path, "this machine has no whole disk %q", ref.text), spare))
	case strings.HasPrefix(ref.path.String(), arraysPath.String()):
		c.report(check.Offer(ruleNoDevice.At(ref.path, "%q is an array, but a member must be a whole disk", ref.text), spare))
	case !c.unread(arraysPath):
		c.report(ruleNoDevice.At(ref.path, "the draft has no array %q", ref.text).WithHint("describe it under %s", c.key(arraysPath.String())))
	}
}

// whyUnfit finishes a sentence about a disk that cannot hold data, or returns "".
func (c *checker) whyUnfit(disk *Disk) string {
	switch floor := c.catalog.MinDataDiskBytes; {
	case disk.OS:
		return "holds the operating system"
	case disk.InUse:
		return "is in use: mounted, or held by RAID, LVM or encryption"
	case disk.ReadOnly:
		return "is read-only"
	case 0 < disk.SizeBytes && disk.SizeBytes < floor:
		return "has " + gib(disk.SizeBytes) + ", but a data disk needs at least " + gib(floor)
	}
	return ""
}

// spareDisks lists the fit disks that the draft does not name.
func (c *checker) spareDisks() []string {
	named := map[*Disk]bool{}
	for _, ref := range c.memberRefs() {
		named[ref.disk] = true
	}
	for _, entry := range c.diskEntries() {
		named[entry.disk] = true
	}
	var paths []string
	for path, disk := range c.host.disks {
		if path == disk.path() && !named[disk] && c.whyUnfit(disk) == "" {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

func (c *checker) checkMembersAlike(array *field.Path, given MDArray) {
	path := array.Child("members")
	var sized []*Disk
	media := map[bool]bool{}
	for j, member := range given.Members {
		if disk := c.host.disks[member]; c.isValid(path.Index(j)) {
			if media[disk.Rotational] = true; disk.SizeBytes > 0 {
				sized = append(sized, disk)
			}
		}
	}
	slices.SortStableFunc(sized, func(a, b *Disk) int { return cmp.Compare(a.SizeBytes, b.SizeBytes) })
	if len(sized) > 1 && c.isValid(array.Child("level")) && *given.Level > 0 {
		small, large := sized[0], sized[len(sized)-1]
		if excess := large.SizeBytes - small.SizeBytes; excess*100 > small.SizeBytes*c.catalog.RAID.SizeTolerancePercent {
			c.report(ruleRAIDUnequal.At(path, "%s is %s larger than %s; the array uses only as much of each member as the smallest has", large.path(), gib(excess), small.path()))
		}
	}
	if len(media) > 1 {
		c.report(ruleRAIDMixed.At(path, "the members mix hard disks and solid-state ones, so the array writes at a hard disk's pace"))
	}
}

func (c *checker) checkUses(entries []diskEntry) {
	for _, entry := range entries {
		switch {
		case !c.passesTags(entry.usePath) || entry.use != UseCeph:
		case !c.mode.offersCeph():
			c.report(ruleCephUse.At(entry.usePath, "the %s mode has no Ceph, which spans several nodes", c.modeName(c.mode)).WithFix(finding.Set(UseCompute), "use VALUE"))
		case entry.array != nil:
			c.report(ruleCephUse.At(entry.usePath, "%s is an array, but Ceph keeps its own copies and wants raw disks", entry.text).
				WithHint("give its members to Ceph one by one"))
		}
	}
}

func (c *checker) checkClasses(entries []diskEntry) {
	seen := check.Seen{}
	for _, entry := range entries {
		switch path := entry.classPath; {
		case entry.class == "":
		case entry.use == UseCeph && c.isValid(entry.usePath):
			c.report(ruleClass.At(path, "a Ceph disk takes no class: its classes are made when Ceph is set up").WithHint("remove it"))
		case c.repeatsNameError(entry):
		case !check.Is("dns-label", entry.class):
			c.report(badClass(entry))
		case entry.class == tailClass:
			c.report(ruleClass.At(path, "the class %s is kept for the pool on the system disk", tailClass).WithHint("choose another name"))
		case c.isValid(entry.path) && c.isValid(entry.usePath):
			for _, f := range seen.Once(ruleRepeated, path, "the class", entry.class) {
				c.report(f.WithHint("give one of the two another class; a pool that names none gets compute-NAME"))
			}
		}
	}
}

// derivedClass reports whether the entry's class is the one that its device gives it.
func (e diskEntry) derivedClass() bool { return e.device != device{} && e.class == e.defaultClass() }

// repeatsNameError reports whether a class comes from a device or array name that has an error.
func (c *checker) repeatsNameError(entry diskEntry) bool {
	return entry.derivedClass() && (!c.isValid(entry.path) || entry.array != nil && len(check.Tags(&MDArray{Name: entry.array.Name, Level: new(1)}, nil)) > 0)
}

func badClass(entry diskEntry) finding.Finding {
	if entry.derivedClass() {
		return ruleClass.At(entry.classPath, "the class %q, named after the device, is not a DNS label", entry.class).
			WithHint("give the device a class of its own in storage.disks")
	}
	return check.Format(entry.classPath, entry.class, "dns-label")[0]
}

// checkRoomForVMs counts disks with errors too, since those are reported already.
func (c *checker) checkRoomForVMs() {
	storage, options := &c.draft.Storage, c.storageOptions(c.mode)
	hasPool := len(storage.DataDisks) > 0 || slices.ContainsFunc(storage.Disks, func(d DataDisk) bool { return d.Use == UseCompute })
	switch {
	case !options.ComputeDiskRequired || hasPool || c.unread(disksPath) || c.unread(dataDisksPath):
	case options.CephDiskSuffices && storage.cephOSDs() > 0:
		c.report(ruleAwaitsCeph.At(disksPath, "with Ceph disks alone, the node can hold no image or instance until Ceph has a default class (StorageAwaitsCeph)").
			WithHint("give one disk to compute if the node must work before then"))
	default:
		c.report(check.Offer(ruleNoComputeDisk.At(disksPath, "%s", options.ComputeDiskReason), c.spareDisks()))
	}
}

func (c *checker) checkLayout() {
	if c.node == nil {
		return
	}
	switch path, given, actual := pathOf("storage.osDiskLayout"), c.node.Storage.OSDiskLayout, c.host.record.OSDiskLayout; {
	case given == "" || given == actual:
	case !c.host.layoutKnown:
		c.report(check.Enum(path, string(given), string(ComputeTail), string(WholeDisk))...)
	default:
		c.report(ruleLayoutChanged.At(path, "osDiskLayout is %q, but the system disk was laid out as %s", given, actual).
			WithFix(finding.Set(actual), "write VALUE; only installing the system again can change it"))
	}
}
