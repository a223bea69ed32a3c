// Writes a CPU profile of itself to stdout. Line 16 compiles an expression anew for each word, and
// so all the time is spent in the standard library.
package main

import (
	"os"
	"regexp"
	"runtime/pprof"
	"strconv"
)

func prices(count int) (found int) {
	for i := 0; i < count; i++ {
		word := strconv.Itoa(i) + ".99"
		// The slow line.
		price := regexp.MustCompile(`^(EUR|USD)?[0-9]{1,6}\.[0-9]{2}$`)
		if price.MatchString(word) {
			found++
		}
	}
	return
}

func main() {
	pprof.StartCPUProfile(os.Stdout)
	prices(50_000)
	pprof.StopCPUProfile()
}
