package graph

import (
	"math"
)

// components are the strongly connected components that some roots lead to, without the terminal states.
// A component comes after all those that it leads to.
type components struct {
	order []int32 // the states, by component
	ends  []int32 // where each component ends in order
	place []int32 // for each state, its position in order counted from 1, or 0 if it isn't there
}

// findComponents is Tarjan's algorithm with an explicit stack. It lists a component's members in depth-first postorder,
// so that only the edges that close a cycle lead to a later member.
func (g *Graph) findComponents(roots []int32) components {
	for _, root := range roots {
		g.Grow(int(root) + 1)
	}
	const done = math.MaxInt32
	type call struct{ state, nextEdge, number, finishedBefore int32 }
	var (
		c        = components{order: make([]int32, 0, g.Len())}
		low      = make([]int32, g.Len()) // the lowest number that a state reaches, or 0 before it is visited
		calls    []call
		finished []int32 // states whose component isn't complete yet
		counter  int32
	)
	visit := func(state int32) {
		low[state] = done
		if len(g.shape(state).P) > 0 {
			counter++
			low[state], calls = counter, append(calls, call{state, 0, counter, int32(len(finished))})
		}
	}
	for _, root := range roots {
		if low[root] == 0 {
			visit(root)
		}
		for len(calls) > 0 {
			top := &calls[len(calls)-1]
			to, _ := g.Edges(top.state)
			for ; int(top.nextEdge) < len(to) && low[to[top.nextEdge]] != 0; top.nextEdge++ {
				low[top.state] = min(low[top.state], low[to[top.nextEdge]])
			}
			if int(top.nextEdge) < len(to) {
				visit(to[top.nextEdge])
				continue
			}
			calls, finished = calls[:len(calls)-1], append(finished, top.state)
			if low[top.state] == top.number {
				for _, member := range finished[top.finishedBefore:] {
					low[member], c.order = done, append(c.order, member)
				}
				c.ends, finished = append(c.ends, int32(len(c.order))), finished[:top.finishedBefore]
			}
		}
	}
	c.place = low
	c.index()
	return c
}

func (c *components) index() {
	clear(c.place)
	for i, state := range c.order {
		c.place[state] = int32(i + 1)
	}
}

func (c *components) members(component int) []int32 {
	if component == 0 {
		return c.order[:c.ends[0]]
	}
	return c.order[c.ends[component-1]:c.ends[component]]
}
