// The twin of operations.cfa. Go has no generators or coroutines.
package main

import (
	"fmt"
	"log"
	"runtime"
	"sync"
	"time"
)

const times = 2000000

var steps int
var table sync.Mutex

func inParallel(count int, body func()) {
	var group sync.WaitGroup
	group.Add(count)
	for index := 0; index < count; index++ {
		go func() {
			body()
			group.Done()
		}()
	}
	group.Wait()
}

func threadYield() {
	inParallel(2, func() {
		for index := 0; index < times/2; index++ {
			steps++
			runtime.Gosched()
		}
	})
}

var briefs sync.WaitGroup

func brief() {
	steps++
	briefs.Done()
}

func createAndJoin() {
	for index := 0; index < times; index++ {
		briefs.Add(1)
		go brief()
		briefs.Wait()
	}
}

//go:noinline
func enter() {
	table.Lock()
	defer table.Unlock()
	steps++
}

func monitorEntry() {
	for index := 0; index < times; index++ {
		enter()
	}
}

func signalAndWait() {
	turn := sync.NewCond(&table)
	inParallel(2, func() {
		table.Lock()
		for index := 0; index < times/2; index++ {
			steps++
			turn.Signal()
			turn.Wait()
		}
		turn.Signal()
		table.Unlock()
	})
}

func channelPingPong() {
	there, back := make(chan int), make(chan int)
	go func() {
		for index := 0; index < times; index++ {
			back <- <-there
		}
	}()
	for index := 0; index < times; index++ {
		there <- 1
		steps += <-back
	}
}

func measure(name string, operation func()) {
	steps = 0
	start := time.Now()
	operation()
	taken := time.Since(start)
	if steps != times {
		log.Fatalf("%s took %d steps", name, steps)
	}
	fmt.Printf("%s %.2f\n", name, float64(taken.Nanoseconds())/times)
}

func main() {
	runtime.GOMAXPROCS(1)
	measure("thread-yield", threadYield)
	measure("create-and-join", createAndJoin)
	measure("monitor-entry", monitorEntry)
	measure("signal-and-wait", signalAndWait)
	measure("channel-ping-pong", channelPingPong)
}
