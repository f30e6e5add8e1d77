package machineclass

// Default fills in what the provider assumes: a boot volume is deleted with its server.
func Default(class *MachineClass) {
	if class == nil || class.ProviderSpec == nil {
		return
	}
	if volume := class.ProviderSpec.BootVolume; volume != nil && volume.DeleteOnTermination == nil {
		volume.DeleteOnTermination = new(true)
	}
}
