package format

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/internal/lex"
)

// forms is a grammar to generate from, in which the first form of each kind is the simplest. $kind is a form of that
// kind, a space is some blank space, ~ is some or none, @ is a place where the line may break, and \n ends a line.
var forms = map[string][]string{
	"name":   {"a", "size", "score", "síla", "si\u0301la", "力", "free", "count", "_x1", "order"},
	"number": {"1", "010", "1.50", "42"},
	"atom": {"$name", "$number", "true", "3d6", "2D", "d20", "(~$expr~)d6", "($expr)d(@$expr@)", "2d($expr)", "$name~.~$name",
		"$name~.$name~[~$name~]", "$name~(@$expr~,@$expr@)", "(@$expr@)", "2d20 keep highest $number", "d6 exploding",
		"any(@$expr for x in everyone if $expr~)", "declared~($name,~$action)", "f(~)"},
	"sum": {"$atom", "$atom~+@$sum", "$atom~−@$sum", "$atom~*@$sum", "$atom~/~$sum", "-~$sum",
		"roll ($atom) by $name", "roll d6~+~2 by ($expr)"},
	"test":   {"$sum", "$sum~<=@$sum", "$sum is not $sum", "$sum not in~($expr,~$expr)", "$name leads $name", "not $test"},
	"expr":   {"$test", "$test", "$test @and @$expr", "$test or $expr", "if $expr @then @$expr @else @$expr"},
	"type":   {"int", "Size", "0~..~$name", "..~9", "-1…", "fraction 0..1", "fraction ..$number", "fraction (a)..(b)"},
	"text":   {`"plain"`, `“{ $name  } # {{ \" }}”`, `"{1+ 2}"`},
	"value":  {"$name", "-2", "1/2", "-1d6+2", "a.b-1", "($expr)", `"Old Tom"`, "old-tom", "(a)+1", "f(a)"},
	"action": {"go", "go $value $value", "go foe $name~=~$value $name=$value", "go choosing $name=$value~,@$name~=$value"},
	"lasts":  {"", " until end of next round", " for $sum more rounds", " @until start of a’s next turn"},
	"stmt": {"act again", "let $name~=@$expr", "$name.$name~+=@$expr$lasts", "if $expr $body", "if $expr $body @else $body",
		"if $expr $body else if $expr $body", "for x in everyone $body", "start r~(a,~b) with $name~=~$expr$lasts", "end r(a, b)",
		"say $text", "emit e~($expr)", "tire~($expr)", "return $expr"},
	"body":   {"{~}", "{~$stmt~}", "{\n$stmt\n$stmt\n}", "@{ $stmt\n$stmt }"},
	"when":   {"", " @when @$expr"},
	"amount": {"$expr", "times $number/2 rounded up", "at most $expr", "times -1", "times - 1", "times (a)"},
	"part": {"free", "option $name~:~$type = $expr by gm", "requires $name~:@$expr @else $text", "let x before y = $expr", "phase $expr",
		"outcome $name when $expr $body", "outcome $name otherwise", "replace score $name = $expr", "remove outcome $name"},
	"key": {"1", "..~-~2", "1~/~10~..<~0.5", "5~..", "a~,~b"},
	"check": {"$stmt", "given a with $name~[b]~=~$expr,@c = 1", "do $action and @$action rolling 9~,~-~1", "expect ($expr)",
		"expect chance~($expr) is about 1.50~%", "expect refused $action by $name", "expect outcome a.b"},
	"decl": {"stat $name", "state $name by E~:~$type =@$expr", "enum E~=@a@|@b", "ruleset $text", "play in turns {~order~=~$expr~}",
		"relation r~(a v b) {\n$name~:~$type\nwhile $expr\n}", "define $name~(~a~,@b~:~$type~) = $expr", "define f once per round $body",
		"table t(k: int) {\n$key~:~$expr\n$key: $expr\n}", "modifier m on a~,~b~.~c~:~$amount$when", "replace $name = $amount",
		"maneuver m(t) is f {\n$part\n$part\n}", "amend family f { $part }", "forbid f on all when $expr @because $text",
		"rule r on a$when $body", "tactic t {\n$action$when\nchoose c = $expr\n}", "amend table t {\nremove $key\nreplace $key:~1\n}",
		"test $text {\n$check\n$check\n}"},
	"file": {"$decl", "\n$decl\n$decl\n$decl\n"},
}

var formPiece = regexp.MustCompile(`\$[a-z]+|[ ~@\n]`)

func generate(t *rapid.T, kind string, depth int) string {
	oneOf := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, kind) }
	form := forms[kind][0]
	if depth < 9 {
		form = oneOf(forms[kind]...)
	}
	return formPiece.ReplaceAllStringFunc(form, func(piece string) string {
		comment := func() string { return fmt.Sprintf("# note \"{%d", rapid.IntRange(0, 99).Draw(t, "note")) }
		switch piece {
		case " ":
			return oneOf(" ", " ", "  ", "\t", "\u00a0")
		case "~":
			return oneOf("", " ")
		case "@":
			return oneOf("", " ", "\n", " "+comment()+"\n", "\n\n"+comment()+"\n  ")
		case "\n":
			return oneOf("\n", "\r\n", "\n\n\n    ", comment()+" \n", "\n"+comment()+"\n", "\n\n"+comment()+"\n\n")
		}
		return generate(t, piece[1:], depth+1)
	})
}

func TestMain(m *testing.M) {
	// The same programs every time, unless the command line says otherwise.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func read(t testing.TB, patterns ...string) (texts []string) {
	for _, pattern := range patterns {
		paths, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		for _, path := range paths {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			texts = append(texts, string(data))
		}
	}
	return texts
}

func mustParse(t require.TestingT, text string) *dsl.File {
	file, problems := dsl.Parse(&dsl.Source{Text: text})
	require.NoError(t, problems.Err(), text)
	return file
}

func TestCleanFilesFormatToThemselves(t *testing.T) {
	for _, text := range read(t, "../../testdata/examples/*.rules", "../testdata/tour.rules") {
		formatted, err := Source(&dsl.Source{Text: text})
		require.NoError(t, err)
		assert.Equal(t, text, formatted)
	}
}

func TestWhatCanMeanOnlyOneThingIsAccepted(t *testing.T) {
	for typed, clean := range map[string]string{
		"ruleset “Ours”":                              `ruleset "Ours"`,
		"ruleset „Ours“":                              `ruleset "Ours"`,
		`ruleset "Ours”`:                              `ruleset "Ours"`,
		`ruleset "Our “best” rules"`:                  `ruleset "Our “best” rules"`,
		"threshold a = −2 × 3 ÷ b – 1":                "threshold a = -2 * 3 / b - 1",
		"define a = b ≤ 1 or b ≥ 2 or b ≠ 3":          "define a = b <= 1 or b >= 2 or b != 3",
		"stat a: 1…20":                                "stat a: 1..20",
		"stat a : 1 ... 20=3":                         "stat a: 1..20 = 3",
		"\ufeffstat\u00a0a\u202f=\t1\u200b":           "stat a = 1",
		"stat si\u0301la\r\nstat end\u00adurance\r\n": "stat síla\r\nstat endurance",
		"stat a\rstat b":                              "stat a\rstat b",
		"threshold a = 3D6 + 2":                       "threshold a = 3d6+2",
		"\n\nstat a\n\n\n\n  stat b  \n\n":            "stat a\n\nstat b",
		"effect a(b)\n{ b.c −= 1 until end of b’s next turn\n\n}\nstat d": "effect a(b) {\n  b.c -= 1 until end of b's next turn\n}\n\nstat d",
		"effect a {\nif b { c }\nelse { d }\n}":                           "effect a {\n  if b { c } else { d }\n}",
		"define a = b\nand c # why\n\nor d":                               "define a = b\n  and c # why\n  or d",
	} {
		formatted, err := Source(&dsl.Source{Text: typed})
		require.NoError(t, err, typed)
		assert.Equal(t, clean+lineEnding(clean), formatted)
		assert.True(t, dsl.Equal(mustParse(t, typed), mustParse(t, clean)), typed)
	}
}

func TestFormatRefusesAFileWithAMistake(t *testing.T) {
	_, err := Source(&dsl.Source{Name: "x.rules", Text: "stat a = {"})
	assert.ErrorContains(t, err, "x.rules:1:10")
}

// remarks are a file's comments, and then what each declaration and part has as its documentation.
func remarks(file *dsl.File) []string {
	var all []string
	for _, t := range lex.Scan(nil, file.Source.Text, 0) {
		if t.Type == lex.Comment {
			all = append(all, t.Value)
		}
	}
	dsl.Walk(file, func(node dsl.Node) bool {
		if decl, ok := node.(dsl.Decl); ok {
			all = append(all, decl.Header().Doc)
		}
		return true
	})
	return all
}

func checkFormat(t require.TestingT, file *dsl.File) {
	once, err := Source(file.Source)
	require.NoError(t, err)
	formatted := mustParse(t, once)
	require.True(t, dsl.Equal(file, formatted), "the meaning changed:\n%s\n%s", file.Source.Text, once)
	require.Equal(t, remarks(file), remarks(formatted), once)
	twice, err := Source(formatted.Source)
	require.NoError(t, err)
	require.Equal(t, once, twice)
}

func TestFormatKeepsMeaningAndComments(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkFormat(t, mustParse(t, generate(t, "file", 0))) })
}

// FuzzParseAndFormat starts from each paragraph of the examples and the language's tests, and each line of the mistakes.
func FuzzParseAndFormat(f *testing.F) {
	for _, text := range read(f, "../../testdata/*/*.rules", "../testdata/tour.rules") {
		for paragraph := range strings.SplitSeq(text, "\n\n") {
			f.Add(paragraph)
		}
	}
	for line := range strings.Lines(read(f, "../testdata/mistakes.txt")[0]) {
		code, _, _ := strings.Cut(line, " ### ")
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, text string) {
		source := &dsl.Source{Name: "x.rules", Text: text}
		file, diagnostics := dsl.Parse(source)
		if len(diagnostics) == 0 {
			checkFormat(t, file)
		}
		_, asExpr := dsl.ParseExpr(source)
		_, asAction := dsl.ParseAction(source)
		_, asLine := dsl.ParseTacticLine(source)
		for _, list := range []dsl.Diagnostics{diagnostics, asExpr, asAction, asLine} {
			if len(list) > 0 {
				require.True(t, strings.HasPrefix(list.Error(), "x.rules:"), list.Error())
			}
		}
	})
}
