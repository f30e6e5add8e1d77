// Package linuxhost gives package installer its view of a real machine.
//
//	facts, err := linuxhost.Facts(ctx, linuxhost.Options{})
//	if err != nil {
//		return err
//	}
//	probes := linuxhost.Probe(ctx, facts.OOBInterface, addrs)
//
// [Facts] only reads, and needs no privilege. [Probe] sends ARP packets, and
// needs CAP_NET_RAW.
//
// The package compiles on other systems, where Facts returns an error and every
// probe fails.
package linuxhost
