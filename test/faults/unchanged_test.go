//go:build unix

package faults

import (
	"os"
	"testing"
	"time"
)

// cheapest is a built-in output with stages that take next to no time.
const cheapest = "check-cycles-of-pi"

func TestARunWithNothingToDoRewritesNothingAndUsesItsEntries(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	first := l.start("run", cheapest).exits(0)
	stages := len(l.entries())
	makeOld(t, append(l.entries(), l.files(l.out)...)...)

	if again := l.start("run", cheapest).exits(0); again.stdout.String() != first.stdout.String() {
		t.Errorf("it prints\n%s\nand the first run printed\n%s", &again.stdout, &first.stdout)
	}
	for _, path := range l.files(l.out) { // A full run would renew the receipts.
		info, err := os.Stat(path)
		if check(t, err); time.Since(info.ModTime()) < time.Hour {
			t.Errorf("%s was written again", path)
		}
	}
	l.start("cache", "prune", "--older-than=30d").exits(0).says("deleted 0 entries")
	if s := l.run(cheapest); s != (summary{Cached: stages}) {
		t.Errorf("it counts %+v, want %d cached stages", s, stages)
	}
}

func TestReceiptsHideNoChange(t *testing.T) {
	t.Parallel()
	l := undisturbed(t, cheapest)
	before := l.outputs()
	for _, entry := range l.entries()[:2] {
		file := []byte(read(t, entry))
		file[len(file)/2] ^= 1
		write(t, entry, string(file))
		l.runs(1, cheapest).says("entry damaged; recomputing it")
		check(t, os.Remove(entry))
		l.runs(1, cheapest)
	}
	for _, file := range []string{"out/tables/" + cheapest + ".tex", "out/tables/values.tex", "out/report.html"} {
		check(t, os.Remove(l.path(file)))
		l.runs(0, cheapest).says("restored " + file + ", which was deleted")
	}
	write(t, l.path("out/provenance/receipts/"+cheapest), "damaged")
	l.runs(0, cheapest)
	l.same(l.outputs(), before)

	write(t, l.path("out/tables/stray.csv"), "")
	l.runs(0, cheapest)
	if read(t, l.path("out/report.html")) == before["report.html"] {
		t.Error("the report does not name an output that has appeared")
	}
	write(t, l.path("out/tables/"+cheapest+".csv"), "my numbers")
	l.runs(0, cheapest).says("which was edited")
	l.start("run", cheapest, "--seed=2").exits(0).says("(seed 2, quick profile)")
}
