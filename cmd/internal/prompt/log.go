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
func (ui *display) writeLog(words []string) error {
	text := ui.markdown()
	if len(words) == 0 {
		_, err := io.WriteString(ui.out, text)
		return err
	}
	path := unquote(strings.Join(words, " "))
	if err := saves.Export(path, []byte(text), false); errors.Is(err, fs.ErrExist) {
		return hinted("give another name", "%v", err)
	} else if err != nil {
		return err
	}
	ui.out.Printf("Wrote %s\n", path)
	return nil
}

func (ui *display) markdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n\n", escape(ui.Fight.Ruleset().Title()))
	for i, line := range ui.Log {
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
	if ui.Fight.Over() {
		fmt.Fprintf(&text, "\n%s\n", escape(playback.Ending(ui.Fight)))
	}
	return text.String()
}

func escape(text string) string {
	return handout.EscapeMarkdown(strings.TrimSpace(dsl.Printable(text)))
}
