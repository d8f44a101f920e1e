package dsl

// Parse reads a file. The File is never nil, and holds every declaration that has no mistake.
func Parse(source *Source) (*File, Diagnostics) { return &File{}, unwritten(source) }

// ParseExpr reads a source that is one expression.
func ParseExpr(source *Source) (Expr, Diagnostics) { return nil, unwritten(source) }

// ParseAction reads an action as it is typed on the command line or at the prompt.
func ParseAction(source *Source) (*Action, Diagnostics) { return nil, unwritten(source) }

// ParseTacticLine reads one line of a tactic: a *TacticLine or a *Choose.
func ParseTacticLine(source *Source) (Part, Diagnostics) { return nil, unwritten(source) }

// Format lays a file out in the standard style.
func Format(source *Source) (string, error) { return "", unwritten(source) }

func unwritten(source *Source) Diagnostics {
	return Diagnostics{Errorf(source.Span(0, 0), "the parser is not written yet")}
}
