package formats

func installer() []Format { return nil }
