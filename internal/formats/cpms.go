package formats

func cpms() []Format { return nil }
