package linuxhost_test

import (
	"context"
	"fmt"
	"log"
	"net/netip"

	"github.com/machinespec/machinespec/adapter/linuxhost"
	"github.com/machinespec/machinespec/installer"
)

func ExampleFacts() {
	facts, err := linuxhost.Facts(context.Background(), linuxhost.Options{InstallRecord: "install.yaml"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(facts.Hostname, "is managed through", facts.OOBInterface)
	for _, note := range facts.Notes {
		fmt.Println("note:", note)
	}
}

func ExampleProbe() {
	vip := netip.MustParseAddr("192.0.2.240")
	switch result := linuxhost.Probe(context.Background(), "eno1", []netip.Addr{vip})[vip]; result.State {
	case installer.ProbeFree:
		fmt.Println("nobody answered")
	case installer.ProbeAnswered:
		fmt.Println("taken by", result.MAC)
	case installer.ProbeFailed:
		fmt.Println("not known:", result.Cause)
	}
}

func ExampleProbe_failed() {
	vip := netip.MustParseAddr("192.0.2.240")
	probes := linuxhost.Probe(context.Background(), "no such NIC", []netip.Addr{vip})
	fmt.Println(probes[vip].State == installer.ProbeFailed)
	// Output: true
}
