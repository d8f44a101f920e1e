package verify

import "slices"

// A graph is what a search keeps of the states: how each was first reached, and which can lead to an end.
type graph struct {
	nodes []node
	// targets holds where each state leads, but only if it isn't known to lead to an end as it is searched.
	targets []int32
	kept    int // how many of targets belong to states that have been searched
}

type node struct {
	parent   int32
	linkedBy int32 // the last state found to lead here, counted from 1
	from, to int32 // its targets
	searched bool
	canEnd   bool
}

func (g *graph) bytes() int64 {
	const nodeBytes = 24 // with its place in a queue
	return int64(nodeBytes*cap(g.nodes) + 4*cap(g.targets))
}

func (g *graph) link(from, to int32) {
	if target := &g.nodes[to]; target.linkedBy != from+1 {
		target.linkedBy, g.targets = from+1, append(g.targets, to)
	}
}

// finish records that all of a state's links have been made.
func (g *graph) finish(state int32) {
	n := &g.nodes[state]
	if n.canEnd = slices.ContainsFunc(g.targets[g.kept:], func(to int32) bool { return g.nodes[to].canEnd }); n.canEnd {
		g.targets = g.targets[:g.kept]
	}
	n.searched, n.from, n.to, g.kept = true, int32(g.kept), int32(len(g.targets)), len(g.targets)
}

// firstTrap gives the first state from which the fight is sure never to end, or -1.
func (g *graph) firstTrap() int32 {
	// This is backward reachability from the ends, over reversed links: sources[starts[state]:starts[state+1]] lead to state.
	starts := make([]int32, len(g.nodes)+1)
	for _, to := range g.targets[:g.kept] {
		starts[to]++
	}
	for state := range g.nodes {
		starts[state+1] += starts[state]
	}
	sources := make([]int32, g.kept)
	var reached []int32
	for state := range g.nodes {
		n := &g.nodes[state]
		for _, to := range g.targets[n.from:n.to] {
			starts[to]--
			sources[starts[to]] = int32(state)
		}
		if n.canEnd = n.canEnd || !n.searched; n.canEnd {
			reached = append(reached, int32(state))
		}
	}
	for i := 0; i < len(reached); i++ {
		for _, source := range sources[starts[reached[i]]:starts[reached[i]+1]] {
			if !g.nodes[source].canEnd {
				g.nodes[source].canEnd, reached = true, append(reached, source)
			}
		}
	}
	return int32(slices.IndexFunc(g.nodes, func(n node) bool { return !n.canEnd }))
}

// pathTo lists the states from the first to a given one.
func (g *graph) pathTo(state int32) (path []int32) {
	for ; state >= 0; state = g.nodes[state].parent {
		path = append(path, state)
	}
	slices.Reverse(path)
	return path
}
