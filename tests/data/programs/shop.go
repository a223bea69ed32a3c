// Writes a CPU profile of itself to stdout, or with an operand a heap profile. Two callers share a
// callee, and one function is inlined.
package main

import (
	"os"
	"runtime"
	"runtime/pprof"
)

var shelves [][]byte

//go:noinline
func tax(rounds int) (sum int) {
	for i := 0; i < rounds; i++ {
		sum += i % 7
	}
	return
}

//go:noinline
func buy() int { return tax(600_000_000) }

//go:noinline
func sell() int { return tax(200_000_000) }

func crate() []byte { return make([]byte, 1<<16) }

//go:noinline
func stock() {
	for i := 0; i < 1000; i++ {
		shelves = append(shelves[:len(shelves)%300], crate())
	}
}

func main() {
	if len(os.Args) > 1 {
		stock()
		runtime.GC()
		pprof.WriteHeapProfile(os.Stdout)
		return
	}
	pprof.StartCPUProfile(os.Stdout)
	buy()
	sell()
	pprof.StopCPUProfile()
}
