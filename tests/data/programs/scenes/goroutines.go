// What Go's runtime does to stacks: it preempts by signal, moves them to grow and to shrink them,
// and runs goroutines on any thread. The scenes are played as those of scene.h are.
package main

import (
	"os"
	"runtime"
	"sync"
)

var sink int

//go:noinline
func spin_for(units int) {
	sum := 0
	for left := units * 20000; left > 0; left-- {
		sum = sum*31 + left
	}
	sink = sum
}

// Its frame does not fit a new goroutine's stack.
//
//go:noinline
func in_grow(i int) int {
	var large [1 << 14]int
	large[i] = i
	spin_for(1)
	return large[i+1]
}

//go:noinline
func in_growth() {
	in_grow(1)
	spin_for(2)
}

// A loop without calls is only stopped by a signal, which each collection sends.
//
//go:noinline
func in_preemption() {
	done := make(chan bool)
	go func() {
		for {
			select {
			case <-done:
				return
			default:
				runtime.GC()
			}
		}
	}()
	spin_for(5000)
	done <- true
}

//go:noinline
func in_down(depth int, bottom func()) int {
	if depth == 0 {
		bottom()
		return 0
	}
	return in_down(depth-1, bottom) + 1
}

// These two have frames of the same size, so only one return address tells their stacks apart.
//
//go:noinline
func in_buyer(work func()) {
	work()
	spin_for(1)
}

//go:noinline
func in_seller(work func()) {
	work()
	spin_for(2)
}

func together(count int, work func()) {
	var group sync.WaitGroup
	for i := 0; i < count; i++ {
		caller := []func(func()){in_buyer, in_seller}[i%2]
		group.Add(1)
		go func() {
			caller(work)
			group.Done()
		}()
	}
	group.Wait()
}

//go:noinline
func in_recursion() {
	together(4, func() {
		in_down(100000, func() {
			runtime.Gosched()
			spin_for(1)
		})
	})
}

//go:noinline
func in_wait(ready *sync.WaitGroup, gate chan bool) {
	ready.Done()
	<-gate
	spin_for(1)
}

// The collector shrinks the stacks of waiting goroutines, and others then take their memory.
//
//go:noinline
func in_shrinking() {
	var ready sync.WaitGroup
	gate := make(chan bool)
	ready.Add(100)
	go func() {
		ready.Wait()
		for depth := 1; depth < 2000; depth *= 3 {
			runtime.GC()
			var group sync.WaitGroup
			for i := 0; i < 100; i++ {
				group.Add(1)
				go in_down(depth, func() { runtime.Gosched(); group.Done() })
			}
			group.Wait()
		}
		close(gate)
	}()
	together(100, func() {
		in_down(2000, func() {})
		in_wait(&ready, gate)
	})
}

//go:noinline
func in_crowd() {
	var ready sync.WaitGroup
	gate := make(chan bool)
	ready.Add(1000)
	go func() {
		ready.Wait()
		close(gate)
	}()
	together(1000, func() { in_wait(&ready, gate) })
}

type tree struct{ left, right *tree }

//go:noinline
func in_plant(depth int) *tree {
	if depth == 0 {
		return nil
	}
	return &tree{in_plant(depth - 1), in_plant(depth - 1)}
}

//go:noinline
func in_garbage() {
	together(4, func() {
		for i := 0; i < 10; i++ {
			in_plant(15)
			spin_for(1)
		}
	})
}

//go:noinline
func in_rescue() {
	recover()
	in_grow(1)
}

//go:noinline
func in_attempt(fail func()) {
	defer in_rescue()
	in_down(100, fail)
}

// The second panic is a call that the signal handler pushes.
//
//go:noinline
func in_panics() {
	var nothing *tree
	together(2, func() {
		in_attempt(func() { panic("planned") })
		in_attempt(func() { nothing.left = nothing })
		spin_for(3)
	})
}

func main() {
	if len(os.Args) > 1 {
		map[string]func(){
			"growth": in_growth, "preemption": in_preemption, "recursion": in_recursion,
			"shrinking": in_shrinking, "crowd": in_crowd, "garbage": in_garbage, "panics": in_panics,
		}[os.Args[1]]()
	}
	spin_for(1)
}
