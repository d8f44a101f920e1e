package dsl

// A Node is a pointer to any struct of the syntax tree. Each embeds the Span that covers the whole of it.
// What its tag makes optional is nil, or an empty Name, when it isn't written.
type Node interface{ Where() Span }

// A File is a parsed source.
type File struct {
	Span
	Decls []Decl `parser:"(@@ | EOL)*"` // only those without a mistake
	// Broken has the Head of each declaration that had a mistake, so that later stages can keep quiet about its name.
	// For "replace", "amend" and "remove" the Name is what they aim at. The Name is empty if it couldn't be read.
	Broken []*Head
}

// A Decl is a declaration, or a part of one. Each embeds a Head.
type Decl interface {
	Node
	Header() *Head
}

// A Head is what every Decl has: the keyword and the name that it opens with.
type Head struct {
	Span
	matched
	Keyword string // such as "stat" or "outcome"; for parts that have none it is "field", "member", "row" or "line"
	Name    Name   // for "play", "phase", "free", "cost" and "while" it is the keyword again
	Doc     string // the comment directly above, without its # signs; lines are joined by \n
	Before  Name   // on a part: the one that it goes before
}

// Header returns the head itself, which makes a Decl of whatever embeds it.
func (h *Head) Header() *Head { return h }

// A Ruleset gives the title, as its Name.
type Ruleset struct {
	Head
	Syntax syntax `parser:"'ruleset' String"`
}

// An Extends names a base, as its Name.
type Extends struct {
	Head
	Syntax syntax `parser:"'extends' String"`
}

// An Include names another file of the same ruleset, as its Name.
type Include struct {
	Head
	Syntax syntax `parser:"'include' String"`
}

// Play says how time passes. Order is only for turns, and Phases only for rounds.
type Play struct {
	Head
	Rounds  bool   `parser:"'play' 'in' ('turns' | @'rounds')"`
	Order   []Expr `parser:"('{' ( 'order' '=' @@ (',' @@)*"`
	Phases  []Name `parser:"     | 'phases' '='? @@ (',' @@)*"`
	Actions Expr   `parser:"     | 'actions' '=' @@ | EOL )* '}')?"`
}

// An Enum lists names in order.
type Enum struct {
	Head
	Members []*Member `parser:"'enum' Name '=' '|'? @@ ('|' @@)*"`
}

// A Field is a "stat", a "state" or, with no keyword, a field of a relation.
type Field struct {
	Head
	In      inRelation `parser:"( @@ Name"`
	Hidden  bool       `parser:"| (?= ('hidden' | 'shared')* 'state') (@'hidden'"`
	Shared  bool       `parser:"  | @'shared')* 'state' Name"`
	Pair    []Name     `parser:"| 'stat' Name ('(' @@ ',' @@ ')')? )"` // for a stat of each ordered pair of combatants
	By      Name       `parser:"('before' Name)? ('by' @@)?"`
	Type    *Type      `parser:"(':' @@)?"`
	Default Expr       `parser:"('=' @@)?"`
}

// A Relation joins two combatants.
type Relation struct {
	Head
	First  Name     `parser:"'relation' Name '(' @@"`
	Verb   Name     `parser:"(',' | @@)"`
	Second Name     `parser:"@@ ')'"`
	Mutual bool     `parser:"@'mutual'?"`
	While  []*While `parser:"('{' (EOL | @@"`
	Fields []*Field `parser:"| @@)* '}')?"`
}

// A Threshold is a named value.
type Threshold struct {
	Head
	Type  *Type `parser:"'threshold' Name (':' @@)?"`
	Value Expr  `parser:"'=' @@"`
}

// A Define is a named calculation.
type Define struct {
	Head
	Params []*Param `parser:"'define' Name ('(' (@@ (',' @@)*)? ')')?"`
	Type   *Type    `parser:"(':' @@)?"`
	Once   bool     `parser:"(@'once' 'per' 'round')?"`
	Value  Expr     `parser:"( '=' @@"`
	Body   []Stmt   `parser:"| '{' EOL? ((?! '}') @@ EOL?)* '}' )"`
}

// A Table maps keys to values.
type Table struct {
	Head
	Param *Param `parser:"'table' Name '(' @@ ')'"`
	Type  *Type  `parser:"(':' @@)?"`
	Rows  []*Row `parser:"'{' EOL? (@@ ','? EOL?)* '}'"`
}

// A Score is declared at the top of a file or, without Params, as a part of a maneuver.
type Score struct {
	Head
	Params []*Param `parser:"'score' Name ('before' Name)? ('(' (@@ (',' @@)*)? ')')?"`
	Value  Expr     `parser:"'=' @@"`
}

// A Modifier changes scores.
type Modifier struct {
	Head
	On     []*Path `parser:"'modifier' Name 'on' @@ (',' @@)*"`
	Amount *Amount `parser:"':' @@"`
	As     Name    `parser:"('as' @@)?"`
	When   Expr    `parser:"('when' @@)?"`
}

// A Stacking says how the modifiers of the kind in its Name combine.
type Stacking struct {
	Head
	Policy Name `parser:"'stacking' Name '=' @@"`
}

// A Maneuver is a "maneuver" or a "family". Only a family may leave out its block.
type Maneuver struct {
	Head
	Params   []*Param `parser:"('maneuver' | 'family') Name ('(' (@@ (',' @@)*)? ')')?"`
	Families []Name   `parser:"('is' @@ (',' @@)*)?"`
	ByGM     bool     `parser:"(@'by' 'gm')?"`
	Parts    []Part   `parser:"('{' EOL? ((?! '}') @@ EOL?)* '}')?"`
}

// A Forbid is a requirement placed from outside.
type Forbid struct {
	Head
	All    bool   `parser:"'forbid' Name 'on' ( @'all'"`
	Except []Name `parser:"('except' @@ (',' @@)*)?"`
	On     []Name `parser:"| @@ (',' @@)* )"`
	When   Expr   `parser:"'when' @@"`
	Reason *Text  `parser:"'because' @@"`
}

// An Effect is a named change of state.
type Effect struct {
	Head
	Params []*Param `parser:"'effect' Name ('(' (@@ (',' @@)*)? ')')?"`
	Body   []Stmt   `parser:"'{' EOL? ((?! '}') @@ EOL?)* '}'"`
}

// A Rule runs on the events in On or, if it is a Reaction, before the maneuvers there.
type Rule struct {
	Head
	Hidden   bool    `parser:"(?= 'hidden'? 'rule') @'hidden'? 'rule' Name"`
	Reaction bool    `parser:"('on' | @'before')"`
	On       []*Path `parser:"@@ (',' @@)*"`
	When     Expr    `parser:"('when' @@)?"`
	Body     []Stmt  `parser:"'{' EOL? ((?! '}') @@ EOL?)* '}'"`
}

// A Choice is a decision in mid-maneuver.
type Choice struct {
	Head
	Params   []*Param `parser:"'choice' Name ('(' (@@ (',' @@)*)? ')')?"`
	Type     *Type    `parser:"(':' @@)?"`
	Default  Expr     `parser:"'=' @@"`
	Allowing Expr     `parser:"('allowing' @@)?"`
}

// An Event is what emit may send.
type Event struct {
	Head
	Params []*Param `parser:"'event' Name ('(' (@@ (',' @@)*)? ')')?"`
}

// A Defeat is a way to be out of the fight.
type Defeat struct {
	Head
	Params []*Param `parser:"'defeat' Name ('(' (@@ (',' @@)*)? ')')?"`
	When   Expr     `parser:"'when' @@"`
}

// An Invariant must hold after every step.
type Invariant struct {
	Head
	Params []*Param `parser:"'invariant' Name ('(' (@@ (',' @@)*)? ')')?"`
	Cond   Expr     `parser:"':' @@"`
}

// A Tactic plays a combatant.
type Tactic struct {
	Head
	Lines []Line `parser:"'tactic' Name '{' EOL? ((?! '}') @@ EOL?)* '}'"`
}

// A Test has its title as its Name.
type Test struct {
	Head
	Body []Stmt `parser:"'test' String '{' EOL? ((?! '}') @@ EOL?)* '}'"`
}

// A Piece is what a house rule brings: any declaration or part that may stand where it is written.
type Piece interface{ Decl }

// A Replace has either With ("replace threshold x = 2") or Amount ("replace x = 2"). Its Name is that of the thing replaced.
// The first lookahead leaves the word to a field, key or member that is called "replace".
type Replace struct {
	Head
	With   Piece   `parser:"(?! Name ('=' | ':' | ',' | '|' | '}' | EOL)) 'replace' ( (?! 'replace' | 'remove' | Name '=') @@"`
	Amount *Amount `parser:"| Name '=' @@ )"`
}

// A Remove drops what its Name names. In a table the Name is spelled as a Row's, and in a tactic it is a first word.
type Remove struct {
	Head
	In   inTable `parser:"(?! Name ('=' | ':' | ',' | '|' | '}' | EOL)) 'remove' ( @@"`
	Key  *Key    `parser:"@@"`
	Kind string  `parser:"| ((?= Name (String | (?! ('let' | 'option' | 'outcome' | 'while') Name) Name)) @Name)? (Name | String) )"`
}

// An Amend changes the parts of a declaration.
type Amend struct {
	Head
	Kind  string  `parser:"'amend' @('maneuver' | 'family' | 'relation' | 'enum' | 'table' | 'tactic') Name"`
	Parts []Piece `parser:"'{' EOL? ((?! '}') @@ (',' | '|')? EOL?)* '}'"`
}
