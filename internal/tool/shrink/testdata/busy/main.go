// Busy makes the runtime unwind, resume, move and scan its stacks, and prints one.
package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"time"
)

func deep(n int, sums chan<- int) int {
	var pad [40]int
	pad[n%40] = n
	if n%500 == 0 {
		runtime.GC()
		sums <- n
	}
	if n == 0 {
		return 0
	}
	return deep(n-1, sums) + slices.Max(pad[:])
}

func fault(list []int) (err any) {
	defer func() { err = recover() }()
	return list[len(list)]
}

func main() {
	sums := make(chan int)
	go func() {
		defer close(sums)
		sums <- deep(3000, sums)
	}()
	for sum := range sums {
		time.Sleep(time.Millisecond)
		fmt.Println(sum)
	}
	fmt.Println(fault([]int{1, 2}))
	fmt.Println("stack:")
	slices.SortFunc([]int{2, 1}, func(a, b int) int {
		fmt.Printf("%s", debug.Stack())
		return a - b
	})
}
