// Writes a CPU profile of itself to stdout. Two callers share a callee.
package main

import (
	"os"
	"runtime/pprof"
)

//go:noinline
func tax(rounds int) (sum int) {
	for i := 0; i < rounds; i++ {
		sum += i % 7
	}
	return
}

//go:noinline
func buy() int { return tax(150_000_000) }

//go:noinline
func sell() int { return tax(50_000_000) }

func main() {
	pprof.StartCPUProfile(os.Stdout)
	buy()
	sell()
	pprof.StopCPUProfile()
}
