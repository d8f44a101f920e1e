package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"
)

// An entry is one thing to time. Its ratio is to the entry called against, in the same lap.
type entry struct {
	name, against string
	batch         int
	run           func(n int)
	laps          []float64 // nanoseconds for each of a batch
}

func repeated(once func()) func(n int) {
	return func(n int) {
		for range n {
			once()
		}
	}
}

// race times every entry once in each lap, so that a slow spell of the machine falls on them all.
func race(entries []*entry, laps int) {
	for _, e := range entries {
		e.run(1) // to warm up
	}
	for range laps {
		for _, e := range entries {
			start := time.Now()
			e.run(e.batch)
			e.laps = append(e.laps, float64(time.Since(start))/float64(e.batch))
		}
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func report(out io.Writer, entries []*entry) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "work\tmedian\tmedian ratio\tto")
	for _, e := range entries {
		took := fmt.Sprintf("%.1f ns", median(e.laps))
		if median(e.laps) > 1e6 {
			took = fmt.Sprintf("%.1f ms", median(e.laps)/1e6)
		}
		ratio := ""
		if i := slices.IndexFunc(entries, func(other *entry) bool { return other.name == e.against }); i >= 0 {
			var ratios []float64
			for lap, time := range e.laps {
				ratios = append(ratios, time/entries[i].laps[lap])
			}
			ratio = fmt.Sprintf("%.2f×", median(ratios))
			if median(ratios) > 1000 {
				ratio = fmt.Sprintf("%.0f×", median(ratios))
			}
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", e.name, took, ratio, e.against)
	}
	return table.Flush()
}
