package graph

import (
	"math"
	"slices"
)

// SolveMatrix returns optimal strategies for a zero-sum matrix game, given the payoffs to Max row by row.
func SolveMatrix(payoffs []float64, columns int) [2]Strategy {
	numbers := make([]int32, max(columns, len(payoffs)/columns))
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return solveMatrix(payoffs, [2][]int32{numbers[:len(payoffs)/columns], numbers[:columns]}, func(int) {})
}

// solveMatrix returns optimal strategies for a zero-sum matrix game. The payoffs to Max are given row by row,
// and moves names the rows and the columns.
func solveMatrix(payoffs []float64, moves [2][]int32, spend func(operations int)) (optimal [2]Strategy) {
	rows, columns := len(moves[Max]), len(moves[Min])
	rowLeast, columnMost := make([]float64, rows), slices.Clone(payoffs[:columns])
	for i := range rows {
		row := payoffs[i*columns:][:columns]
		rowLeast[i] = slices.Min(row)
		for j, payoff := range row {
			columnMost[j] = max(columnMost[j], payoff)
		}
	}
	maximin, minimax := slices.Max(rowLeast), slices.Min(columnMost)
	saddle := [2]Strategy{{{moves[Max][slices.Index(rowLeast, maximin)], 1}}, {{moves[Min][slices.Index(columnMost, minimax)], 1}}}
	if maximin == minimax {
		return saddle
	}

	t := newTableau(payoffs, rows, columns, maximin, minimax)
	// The steepest column is quick but can cycle, and Bland's rule cannot, unless by rounding.
	patience := 10 * (rows + columns)
	for pivots := 0; pivots < 100*patience && t.pivot(pivots > patience); pivots++ {
		spend(len(t.cells))
	}
	weights := make([]float64, columns+rows) // by variable
	for i, variable := range t.basic {
		if variable < columns {
			weights[variable] = t.row(i)[columns]
		}
	}
	for j, variable := range t.nonbasic {
		if variable >= columns {
			weights[variable] = t.row(rows)[j]
		}
	}
	for side, weights := range [2][]float64{weights[columns:], weights[:columns]} {
		total := 0.0
		for k, weight := range weights {
			if weight > negligible {
				optimal[side], total = append(optimal[side], Choice{moves[side][k], weight}), total+weight
			}
		}
		for k := range optimal[side] {
			optimal[side][k].P /= total
		}
		if total == 0 { // only by rounding, and the solution's gap will show it
			optimal[side] = saddle[side]
		}
	}
	return optimal
}

// negligible is the size below which an entry of a tableau is taken for rounding error.
const negligible = 1e-13

// A tableau is the simplex method's, for Min's linear program: maximize the sum of y, with Ay ≤ 1 and y ≥ 0.
// Its last row is the objective, which ends as Max's weights, and its last column the bounds, which end as Min's.
// The variables are numbered with the columns first, and then the rows' slacks.
type tableau struct {
	cells           []float64
	basic, nonbasic []int // the variable of each row and of each column
}

// newTableau shifts and scales the payoffs so that the value, which lies between low and high, lies between 1 and 2.
func newTableau(payoffs []float64, rows, columns int, low, high float64) *tableau {
	scale := max(high-low, 1e-6*(slices.Max(payoffs)-slices.Min(payoffs))) // but no entry may dwarf the rest
	t := &tableau{cells: make([]float64, 0, (rows+1)*(columns+1))}
	for i := range rows {
		for _, payoff := range payoffs[i*columns:][:columns] {
			t.cells = append(t.cells, 1+(payoff-low)/scale)
		}
		t.cells, t.basic = append(t.cells, 1), append(t.basic, columns+i)
	}
	for j := range columns {
		t.cells, t.nonbasic = append(t.cells, -1), append(t.nonbasic, j)
	}
	t.cells = append(t.cells, 0)
	return t
}

func (t *tableau) row(i int) []float64 {
	width := len(t.nonbasic) + 1
	return t.cells[i*width:][:width]
}

// pivot exchanges a basic variable for one that improves the objective, and reports false if there is none.
func (t *tableau) pivot(bland bool) bool {
	r, c := t.choosePivot(bland)
	if r < 0 {
		return false
	}
	pivotRow := t.row(r)
	pivot := pivotRow[c]
	pivotRow[c] = 1
	for j := range pivotRow {
		pivotRow[j] /= pivot
	}
	for i := range len(t.basic) + 1 {
		if row := t.row(i); i != r && row[c] != 0 {
			factor := row[c]
			row[c] = 0
			for j, x := range pivotRow {
				row[j] -= factor * x
			}
		}
	}
	t.basic[r], t.nonbasic[c] = t.nonbasic[c], t.basic[r]
	return true
}

func (t *tableau) choosePivot(bland bool) (r, c int) {
	const smallestPivot = 1e-10
	columns, objective := len(t.nonbasic), t.row(len(t.basic))
	r, c = -1, -1
	for j, cost := range objective[:columns] {
		if cost < -negligible && (c < 0 || bland && t.nonbasic[j] < t.nonbasic[c] || !bland && cost < objective[c]) {
			c = j
		}
	}
	least := math.Inf(1)
	for i := 0; c >= 0 && i < len(t.basic); i++ {
		if row := t.row(i); row[c] > smallestPivot {
			if ratio := max(row[columns], 0) / row[c]; ratio < least || ratio == least && t.basic[i] < t.basic[r] {
				r, least = i, ratio
			}
		}
	}
	return r, c
}
