//go:build unix

// Command bench times bin/phaselab beside the NumPy peer, in one run, and prints the ratios.
// Run it from the module's root, with nothing else running.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
)

type part struct {
	name string
	run  func(*bench)
}

var parts = []part{
	{"tables", (*bench).tables},
	{"trials", (*bench).trials},
	{"cliff", (*bench).cliff},
	{"product", (*bench).product},
	{"artifact", (*bench).artifact},
	{"shards", (*bench).shards},
	{"commands", (*bench).commands},
	{"predict", (*bench).predict},
	{"recover", (*bench).recover},
	{"compare", (*bench).compare},
	{"export", (*bench).export},
	{"function", (*bench).function},
	{"solver", (*bench).solver}, // Last, since its large matrices would count in the peak memory of every later child.
}

func main() {
	log.SetFlags(0)
	python := flag.String("python", "python3", "a Python with numpy, scipy and lap")
	flag.Parse()
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.name == name }) {
			log.Fatalf("there is no part %q", name)
		}
	}
	scratch, err := os.MkdirTemp("", "phaselab-bench")
	check(err)
	b := &bench{python: *python, scratch: scratch}
	for _, p := range parts {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), p.name) {
			fmt.Printf("\n%s\n", p.name)
			p.run(b)
		}
	}
	check(os.RemoveAll(scratch))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func report(what, format string, args ...any) {
	fmt.Printf("  %-60s %s\n", what, fmt.Sprintf(format, args...))
}
