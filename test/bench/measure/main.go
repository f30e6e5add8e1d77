//go:build linux

// Command measure runs a program and prints its CPU time and wall time in
// nanoseconds, and its peak memory in bytes. Linux counts a parent's memory at the
// fork towards its child's peak, so the parent has to be as small as this.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"syscall"
	"time"
)

func main() {
	cmd := exec.Command(os.Args[1], os.Args[2:]...) //nolint:gosec // Running its arguments is its job.
	cmd.Stderr = os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
	wall, state := time.Since(start), cmd.ProcessState
	fmt.Println(int64(state.UserTime()+state.SystemTime()), int64(wall), state.SysUsage().(*syscall.Rusage).Maxrss*1024)
}
