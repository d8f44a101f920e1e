package lsp_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.lsp.dev/uri"

	"github.com/clinch-rules/clinch/cmd/internal/lsp"
)

type object = map[string]any

// A client writes the protocol by hand, so that the server is tested against more than its own library.
type client struct {
	*testing.T
	to     *os.File
	from   *bufio.Reader
	ended  chan error
	folder string
}

func start(t *testing.T) *client {
	c := connect(t)
	capabilities := object{"textDocument": object{"hover": object{"contentFormat": []string{"markdown", "plaintext"}}}}
	assert.Contains(t, string(c.call("initialize", object{"capabilities": capabilities})), `"documentRangeFormattingProvider":true`)
	c.send(object{"method": "initialized", "params": object{}})
	return c
}

func connect(t *testing.T) *client {
	c := &client{T: t, ended: make(chan error, 1), folder: t.TempDir()}
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, filepath.Join(c.folder, "cache"))
	}
	in, to, err := os.Pipe()
	require.NoError(t, err)
	from, out, err := os.Pipe()
	require.NoError(t, err)
	c.to, c.from = to, bufio.NewReader(from)
	go func() {
		c.ended <- lsp.Serve(t.Context(), in, out, "test")
		out.Close()
	}()
	t.Cleanup(func() { to.Close(); from.Close() })
	return c
}

func (c *client) send(message object) {
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	require.NoError(c, err)
	_, err = fmt.Fprintf(c.to, "Content-Length: %d\r\n\r\n%s", len(body), body)
	require.NoError(c, err)
}

func (c *client) receive() (message struct{ Params, Result, Error json.RawMessage }) {
	header, err := textproto.NewReader(c.from).ReadMIMEHeader()
	require.NoError(c, err)
	size, err := strconv.Atoi(header.Get("Content-Length"))
	require.NoError(c, err)
	body := make([]byte, size)
	_, err = io.ReadFull(c.from, body)
	require.NoError(c, err)
	require.NoError(c, json.Unmarshal(body, &message))
	return message
}

// call gives the result, or else the error.
func (c *client) call(method string, params any) json.RawMessage {
	c.send(object{"id": 1, "method": method, "params": params})
	reply := c.receive()
	return append(reply.Result, reply.Error...)
}

// tell gives the first diagnostics that a notification brings.
func (c *client) tell(method string, params object) string {
	c.send(object{"method": "textDocument/" + method, "params": params})
	var published struct{ Diagnostics json.RawMessage }
	require.NoError(c, json.Unmarshal(c.receive().Params, &published))
	return string(published.Diagnostics)
}

func (c *client) uri(name string) string { return string(uri.File(filepath.Join(c.folder, name))) }

func (c *client) open(document, text string) string {
	return c.tell("didOpen", object{"textDocument": object{"uri": document, "languageId": "clinch", "version": 1, "text": text}})
}

func (c *client) change(document, text string) string {
	return c.tell("didChange", object{"textDocument": object{"uri": document, "version": 2}, "contentChanges": []object{{"text": text}}})
}

func (c *client) ask(method, document string, line, character int) string {
	return string(c.call("textDocument/"+method, object{
		"textDocument": object{"uri": document}, "position": object{"line": line, "character": character},
		"context": object{"includeDeclaration": true, "triggerKind": 1},
	}))
}

func (c *client) locations(reply string) (list []struct{ URI string }) {
	require.NoError(c, json.Unmarshal([]byte(reply), &list), reply)
	return list
}

func TestWritingAHouseRule(t *testing.T) {
	c := start(t)
	ours := c.uri("our rulés.rules")
	marks := c.open(ours, "extends \"gurps\"\nreplace size_bonsu = 2\n")
	assert.Contains(t, marks, `"start":{"line":1,"character":8}`)
	assert.Contains(t, marks, "size_bonus")

	c.change(ours, "extends \"gurps\"\nreplace si")
	assert.Contains(t, c.ask("completion", ours, 1, 10),
		`"textEdit":{"range":{"start":{"line":1,"character":8},"end":{"line":1,"character":10}},"newText":"size_bonus"}`)

	assert.Equal(t, "[]", c.change(ours, "extends \"gurps\"\r\n# See ![this](x) <b>\r\nreplace   size_bonus=7\r\n"))
	hover := c.ask("hover", ours, 2, 12)
	assert.Contains(t, hover, "Its value is **7**")
	assert.Contains(t, hover, `!\\[this\\](x)`)
	assert.Equal(t, "null", c.ask("hover", ours, 1, 3))
	assert.Contains(t, c.ask("formatting", ours, 0, 0), "replace size_bonus = 7")
	assert.Greater(t, len(c.locations(c.ask("references", ours, 2, 12))), 2)

	shipped := c.locations(c.ask("definition", ours, 2, 12))[0].URI
	path := uri.URI(shipped).FsPath()
	assert.True(t, strings.HasPrefix(path, uri.URI(c.uri("cache")).FsPath()), path)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Contains(t, string(text), "threshold size_bonus")
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Zero(t, info.Mode()&0o222)
	assert.Equal(t, "[]", c.open(shipped, string(text)), "the copy is read as part of its ruleset")

	assert.Equal(t, "null", string(c.call("shutdown", nil)))
	c.send(object{"method": "exit"})
	assert.NoError(t, <-c.ended)
}

func TestRenaming(t *testing.T) {
	c := start(t)
	ours := c.uri("ours.rules")
	c.open(ours, "extends \"gurps\"\nthreshold luck = 1\nreplace size_bonus = luck\n")
	rename := func(line, character int) string {
		return string(c.call("textDocument/rename", object{
			"textDocument": object{"uri": ours}, "position": object{"line": line, "character": character}, "newName": "fortune",
		}))
	}
	assert.Equal(t, 2, strings.Count(rename(1, 11), `"newText":"fortune"`))
	assert.Contains(t, rename(2, 11), "only build on")
}

func TestSavingAFileChecksThoseThatUseIt(t *testing.T) {
	c := start(t)
	base, house := c.uri("base.rules"), c.uri("a house.rules")
	const text = "play in turns\nthreshold reach = 1\ndefeat out(who) when reach > 1\n"
	c.open(base, text)
	assert.Equal(t, "[]", c.open(house, "extends \"./base.rules\"\nreplace reach = 2\n"))
	assert.Equal(t, base, c.locations(c.ask("definition", house, 1, 9))[0].URI)

	c.change(base, strings.ReplaceAll(text, "reach", "span"))
	assert.Contains(t, c.tell("didSave", object{"textDocument": object{"uri": base}}), "reach")
	c.receive()
	assert.Equal(t, "[]", c.tell("didClose", object{"textDocument": object{"uri": house}}))
}

func TestOddMessagesLeaveTheServerRunning(t *testing.T) {
	c := start(t)
	assert.Contains(t, string(c.call("textDocument/moniker", object{})), "-32601")
	assert.Contains(t, string(c.call("textDocument/hover", object{"position": "here"})), "-32602")
	assert.Contains(t, c.ask("hover", c.uri("none.rules"), 0, 0), "cannot find")
	c.send(object{"method": "textDocument/didOpen", "params": []int{1}})
	c.send(object{"method": "$/cancelRequest", "params": object{"id": 1}})
	assert.Contains(t, c.open("untitled:Untitled-1", "extends \"gurps\"\nthreshold"), `"severity":1`)
	assert.Equal(t, "[]", c.ask("formatting", "untitled:Untitled-1", 0, 0))
	assert.Equal(t, "null", c.ask("hover", "untitled:Untitled-1", 4_000_000_000, 99))
	assert.Contains(t, c.open(c.uri("huge.rules"), strings.Repeat("#\n", 1<<20)), "too large")
	c.send(object{"method": "exit"})
	assert.ErrorIs(t, <-c.ended, lsp.ErrNoShutdown)
}

func TestTheEndOfInputEndsTheServer(t *testing.T) {
	c := start(t)
	c.to.Close()
	assert.NoError(t, <-c.ended)
}

func TestAMalformedBodyIsAnswered(t *testing.T) {
	c := start(t)
	for body, code := range map[string]string{"{": "-32700", "": "-32700", "[]": "-32600", "7": "-32600", `{"id":1}`: "-32600"} {
		fmt.Fprintf(c.to, "content-length: %d\r\nContent-Type: application/vscode-jsonrpc\r\n\r\n%s", len(body), body)
		assert.Contains(t, string(c.receive().Error), code, body)
	}
	fmt.Fprint(c.to, "Content-Length: many\r\n\r\n")
	assert.ErrorContains(t, <-c.ended, "Content-Length")
}

func TestTheLifecycle(t *testing.T) {
	c := connect(t)
	opened := object{"method": "textDocument/didOpen", "params": object{"textDocument": object{"uri": c.uri("a.rules"), "text": "x"}}}
	c.send(opened) // dropped: its diagnostics would be taken for the next reply
	assert.Contains(t, c.ask("hover", c.uri("a.rules"), 0, 0), "-32002")
	assert.Contains(t, string(c.call("shutdown", nil)), "-32002")
	assert.Contains(t, string(c.call("initialize", object{})), "capabilities")
	assert.Contains(t, string(c.call("initialize", object{})), "-32600")
	assert.Contains(t, c.ask("hover", c.uri("a.rules"), 0, 0), "-32803")
	assert.Contains(t, string(c.call("$/unknown", nil)), "-32601")
	assert.Equal(t, "null", string(c.call("shutdown", nil)))
	c.send(opened)
	assert.Contains(t, c.ask("hover", c.uri("a.rules"), 0, 0), "-32600")
	c.send(object{"method": "exit"})
	assert.NoError(t, <-c.ended)
}

func TestAClientWithNoCapabilitiesGetsTheBasics(t *testing.T) {
	c := connect(t)
	c.call("initialize", object{"capabilities": object{}})
	ours := c.uri("ours.rules")
	c.open(ours, "play in turns\n# How *far*.\nthreshold reach = 2\nstat size = reach\n")
	assert.Contains(t, c.ask("hover", ours, 2, 12), `{"kind":"plaintext","value":"threshold reach = 2\n\nHow *far*.\n\nIts value is 2."}`)
	assert.Regexp(t, `"label":"reach","kind":12,[^}]*"documentation":"How \*far\*."`, c.ask("completion", ours, 3, 14))
	marks := c.change(ours, "play in turns\nthreshold reach = 2\nthreshold reach = 3\n")
	assert.Contains(t, marks, `\nours.rules:2: `)
	assert.NotContains(t, marks, "relatedInformation")
}

func TestFormattingARangeChangesOnlyItsLines(t *testing.T) {
	c := start(t)
	ours := c.uri("ours.rules")
	lines := []string{"play   in turns", "maneuver wait() {", "let a=1 +", "2 # edge", "outcome done   otherwise", "   }", "", "stat  size=1"}
	want := []string{
		"play in turns", "maneuver wait() {", "  let a = 1 +", "    2 # edge", "  outcome done otherwise", "}", "", "stat size = 1",
	}
	for _, newline := range []string{"\n", "\r\n"} {
		c.open(ours, strings.Join(lines, newline)+newline)
		for first := range lines {
			for last := first; last < len(lines); last++ {
				span := object{"start": object{"line": first, "character": 2}, "end": object{"line": last, "character": 3}}
				reply := c.call("textDocument/rangeFormatting", object{"textDocument": object{"uri": ours}, "range": span})
				edits := []object{}
				if !slices.Equal(lines[first:last+1], want[first:last+1]) {
					span = object{"start": object{"line": first, "character": 0}, "end": object{"line": last + 1, "character": 0}}
					edits = append(edits, object{"range": span, "newText": strings.Join(want[first:last+1], newline) + newline})
				}
				expected, _ := json.Marshal(edits)
				require.JSONEq(t, string(expected), string(reply))
			}
		}
	}
}
