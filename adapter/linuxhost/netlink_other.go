//go:build !linux

package linuxhost

func kernelLinks() ([]link, error) { return nil, errNotLinux }

func kernelRoutes() ([]route, error) { return nil, errNotLinux }
