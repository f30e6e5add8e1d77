package formats

func kmetal() []Format { return nil }
