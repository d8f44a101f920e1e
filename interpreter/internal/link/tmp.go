package link

import "github.com/clinch-rules/clinch/dsl"

type linker struct{ problems dsl.Diagnostics }

func newLinker(*loader) *linker  { return &linker{} }
func (*linker) apply(*unit)      {}
func (*linker) set(*dsl.Source)  {}
func (*linker) finish() *Ruleset { return &Ruleset{} }

// Replaced gives what a Replace makes of a part: the new one, with "previous" written out. It gives nil after a mistake.
func Replaced(old dsl.Decl, replace *dsl.Replace) (dsl.Decl, dsl.Diagnostics) {
	return replace.With, nil
}
