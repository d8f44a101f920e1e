package value

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/clinch-rules/clinch/dsl/limits"
)

// Rolled is how some dice fell. Somebody who supplies a roll gives its Total, or else its Faces.
type Rolled struct {
	Total int64
	Faces []int64 // of the dice that count; an exploding die is its own total
}

// String spells the roll as it is written after "rolling".
func (r Rolled) String() string {
	if r.Faces == nil {
		return strconv.FormatInt(r.Total, 10)
	}
	return strings.ReplaceAll(fmt.Sprint(r.Faces), " ", ", ")
}

// ParseRolled reads a total, or faces: in square brackets or not, with commas or spaces between them.
func ParseRolled(text string) (r Rolled, ok bool) {
	inner, bracketed := strings.CutPrefix(strings.TrimSpace(text), "[")
	if bracketed {
		inner = strings.TrimSuffix(inner, "]")
	}
	for _, word := range strings.FieldsFunc(inner, func(c rune) bool { return c == ',' || unicode.IsSpace(c) }) {
		face, err := strconv.ParseInt(word, 10, 64)
		if err != nil {
			return Rolled{}, false
		}
		r.Faces = append(r.Faces, face)
	}
	if len(r.Faces) == 1 && !bracketed {
		return Rolled{Total: r.Faces[0]}, true
	}
	return r, r.Faces != nil
}

// FaceBounds gives the lowest and the highest face of dice of one kind.
func (d Dice) FaceBounds() (lowest, highest int64) { return 1, d.Parts().highestFace() }

// canShow reports whether one die can come to face. An exploding die never stops on a multiple of Sides, except at the limit.
func (p DiceParts) canShow(face int64) bool {
	return face == p.highestFace() || face >= 1 && face < p.highestFace() && face%p.Sides != 0
}

// keep returns those of the faces that count, which it may reorder.
func (p DiceParts) keep(faces []int64) []int64 {
	if p.Keep == 0 {
		return faces
	}
	slices.Sort(faces)
	if !p.Lowest {
		slices.Reverse(faces)
	}
	return faces[:p.Keep]
}

func (d Dice) showing(faces []int64) Rolled {
	total := d.Addend()
	for _, face := range faces {
		total += face
	}
	return Rolled{total, faces}
}

// Extreme is the lowest roll, or the highest.
func (d Dice) Extreme(highest bool) Rolled {
	var faces []int64
	for kind := range d.Kinds() {
		face := int64(1)
		if highest {
			face = kind.highestFace()
		}
		faces = append(faces, slices.Repeat([]int64{face}, int(kind.kept()))...)
	}
	return d.showing(faces)
}

// An Impossible is a roll that its dice cannot show.
type Impossible struct{ Reason, Hint string }

const explosionHint = "a die that shows its highest face is rolled again, and the two are added"

// Accept checks a roll that was supplied. Faces are those of all the dice or of the ones that are kept, kind by kind.
// It returns the total, with the faces that count if any were given. A pool needs its faces.
func (d Dice) Accept(given Rolled, pool bool) (Rolled, *Impossible) {
	switch low, high := d.Bounds(); {
	case given.Faces != nil:
		return d.acceptFaces(given.Faces)
	case pool && d.Kept() == 1:
		return d.acceptFaces([]int64{given.Total})
	case pool:
		return Rolled{}, &Impossible{fmt.Sprintf("each die of %v is read by itself, so a total will not do", d), d.facesHint()}
	case d.CanTotal(given.Total):
		return given, nil
	case given.Total > low && given.Total < high:
		return Rolled{}, &Impossible{fmt.Sprintf("%v cannot total %d", d, given.Total), explosionHint}
	default:
		return Rolled{}, &Impossible{fmt.Sprintf("%v cannot total %d", d, given.Total), fmt.Sprintf("give a total from %d to %d", low, high)}
	}
}

func (d Dice) facesHint() string {
	if d.Kept() == 1 && d.Count() == 1 {
		return "give 1 face"
	}
	const longestExample = 8
	hint := fmt.Sprintf("give %d faces", d.Count())
	if d.Count() <= longestExample {
		hint += fmt.Sprintf(", as in %v", Rolled{Faces: d.RollFaces(rand.NewPCG(1, 1), true).Faces})
	}
	return hint
}

func (d Dice) acceptFaces(given []int64) (Rolled, *Impossible) {
	all := int64(len(given)) == d.Count()
	if !all && int64(len(given)) != d.Kept() {
		return Rolled{}, &Impossible{fmt.Sprintf("%v cannot show %v", d, Rolled{Faces: given}), d.facesHint()}
	}
	var counted []int64
	for kind := range d.Kinds() {
		size := kind.kept()
		if all {
			size = kind.Count
		}
		faces := slices.Clone(given[:size])
		given = given[size:]
		if at := slices.IndexFunc(faces, func(face int64) bool { return !kind.canShow(face) }); at >= 0 {
			wrong := &Impossible{fmt.Sprintf("a d%d cannot show %d", kind.Sides, faces[at]), explosionHint}
			if faces[at] < 1 || faces[at] > kind.highestFace() {
				wrong.Hint = fmt.Sprintf("give faces from 1 to %d", kind.highestFace())
			}
			if d.Mixed() {
				wrong.Hint += fmt.Sprintf(", in the order of %v", d)
			}
			return Rolled{}, wrong
		}
		counted = append(counted, kind.keep(faces)...)
	}
	return d.showing(counted), nil
}

// FacesFor makes up faces for a total that the dice can show. It rolls until that total comes up, so each way of making it
// is as likely as it should be. For a total too rare for that, it turns the dice of the last roll until they fit.
func (d Dice) FacesFor(total int64, generator *rand.PCG) []int64 {
	const diceToTry = 1 << 14
	var rolled Rolled
	for range max(1, diceToTry/d.Count()) {
		if rolled = d.RollFaces(generator, false); rolled.Total == total {
			return rolled.Faces
		}
	}
	var kinds []DiceParts // of each face
	for kind := range d.Kinds() {
		kinds = append(kinds, slices.Repeat([]DiceParts{kind}, int(kind.kept()))...)
	}
	faces, gap := rolled.Faces, total-rolled.Total
	for turns := 0; gap != 0; turns++ {
		if turns > 100*limits.Dice {
			return nil // CanTotal has let through a total that it could not list
		}
		i := draw(generator, int64(len(faces)))
		face := max(1, min(faces[i]+gap, kinds[i].highestFace()))
		if !kinds[i].canShow(face) { // step over the hole, and let another die make up the difference
			face += 2*draw(generator, 2) - 1
		}
		gap -= face - faces[i]
		faces[i] = face
	}
	return faces
}

// A Pool is the dice of one roll that count, highest first, with equal faces gathered into runs.
type Pool []Run

// A Run is the dice of a pool that show one face.
type Run struct{ Face, Count int32 }

// AppendPool sorts faces, and appends their runs.
func AppendPool(runs []Run, faces []int64) []Run {
	slices.SortStableFunc(faces, func(a, b int64) int { return cmp.Compare(b, a) })
	for i, face := range faces {
		if i == 0 || face != faces[i-1] {
			runs = append(runs, Run{Face: int32(face)})
		}
		runs[len(runs)-1].Count++
	}
	return runs
}

// Count is the number of dice.
func (p Pool) Count() (count int64) {
	for _, run := range p {
		count += int64(run.Count)
	}
	return count
}

// Nth is the face of the nth highest die, from 1, or 0 if there is none.
func (p Pool) Nth(n int64) int64 {
	for _, run := range p {
		if n >= 1 && n <= int64(run.Count) {
			return int64(run.Face)
		}
		n = max(n, 0) - int64(run.Count)
	}
	return 0
}

// Faces lists the dice one by one.
func (p Pool) Faces() (faces []int64) {
	for _, run := range p {
		faces = append(faces, slices.Repeat([]int64{int64(run.Face)}, int(run.Count))...)
	}
	return faces
}
