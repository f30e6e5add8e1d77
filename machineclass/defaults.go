package machineclass

// Default sets apiVersion and kind, and fills in what the provider assumes: a boot volume
// is deleted with its server.
func Default(class *MachineClass) {
	if class == nil {
		return
	}
	class.SetGroupVersionKind(GroupVersion.WithKind("MachineClass"))
	if class.ProviderSpec == nil {
		return
	}
	if volume := class.ProviderSpec.BootVolume; volume != nil && volume.DeleteOnTermination == nil {
		volume.DeleteOnTermination = new(true)
	}
}
