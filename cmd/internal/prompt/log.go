package prompt

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/playback"
	"github.com/clinch-rules/clinch/cmd/internal/saves"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/handout"
)

// writeLog is the command "log". It overwrites no file but one that it wrote itself, and that nobody has edited since.
func (s *session) writeLog(words []string) error {
	text := s.markdown()
	if len(words) == 0 {
		_, err := io.WriteString(s.out, text)
		return err
	}
	path := unquote(strings.Join(words, " "))
	if err := saves.Export(path, []byte(text), false); errors.Is(err, fs.ErrExist) {
		return hinted("give another name", "%v", err)
	} else if err != nil {
		return err
	}
	s.out.Printf("Wrote %s\n", path)
	return nil
}

func (s *session) markdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n\n", escape(s.Fight.Ruleset().Title()))
	for i, line := range s.Log {
		indent := strings.Repeat("  ", line.Depth)
		switch {
		case line.Kind == explain.Round && i == 0:
			fmt.Fprintf(&text, "## %s\n\n", escape(line.Text))
		case line.Kind == explain.Round:
			fmt.Fprintf(&text, "\n## %s\n\n", escape(line.Text))
		case line.Kind == explain.Action:
			fmt.Fprintf(&text, "%s- **%s**\n", indent, escape(line.Text))
		default:
			fmt.Fprintf(&text, "%s- %s\n", indent, escape(line.Text))
		}
	}
	if s.Fight.Over() {
		fmt.Fprintf(&text, "\n%s\n", escape(playback.Ending(s.Fight)))
	}
	return text.String()
}

func escape(text string) string {
	return handout.EscapeMarkdown(strings.TrimSpace(dsl.Printable(text)))
}
