// Writes profiles of itself into the current directory: "delta", the change of its heap while one
// function allocates and another's memory is freed, and each of Go's text profiles.
package main

import (
	"context"
	"net/http/httptest"
	web "net/http/pprof"
	"os"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"sync"
	"time"
)

var kept, freed [][]byte

//go:noinline
func grow() {
	for i := 0; i < 100; i++ {
		kept = append(kept, make([]byte, 1<<16))
	}
}

//go:noinline
func shrink() {
	for i := 0; i < 50; i++ {
		freed = append(freed, make([]byte, 1<<16))
	}
}

//go:noinline
func contend() {
	var lock sync.Mutex
	lock.Lock()
	go func() {
		time.Sleep(100 * time.Millisecond)
		lock.Unlock()
	}()
	lock.Lock()
}

// The handler asks for Done between its two profiles, so the heap changes there, however busy the
// machine is.
type between struct {
	context.Context
	once sync.Once
}

func (b *between) Done() <-chan struct{} {
	b.once.Do(func() {
		grow()
		freed = nil
		runtime.GC()
		runtime.GC()
	})
	return nil
}

func main() {
	runtime.MemProfileRate = 1
	runtime.SetBlockProfileRate(1)
	runtime.SetMutexProfileFraction(1)
	shrink()
	runtime.GC()
	runtime.GC()
	request := httptest.NewRequest("GET", "/?seconds=1", nil)
	response := httptest.NewRecorder()
	web.Handler("heap").ServeHTTP(response, request.WithContext(&between{Context: context.Background()}))
	os.WriteFile("delta", response.Body.Bytes(), 0o644)

	file, _ := os.Create("trace")
	trace.Start(file)
	contend()
	trace.Stop()
	for _, name := range []string{"heap", "goroutine", "block", "mutex"} {
		file, _ := os.Create(name + ".txt")
		pprof.Lookup(name).WriteTo(file, 1)
	}
}
