package rpc

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/service"
)

func request(id any, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%#v,"method":%q,"params":%s}`, id, method, params)
}

func serve(t *testing.T, lines ...string) []string {
	var out bytes.Buffer
	require.NoError(t, Serve(t.Context(), service.New(nil), strings.NewReader(strings.Join(lines, "\r\n")), &out))
	return strings.FieldsFunc(out.String(), func(r rune) bool { return r == '\n' })
}

func TestABadMessageIsAnsweredAndTheNextOneToo(t *testing.T) {
	for line, want := range map[string]string{
		"{":                                    `"id":null,"error":{"code":-32700`,
		strings.Repeat("[", 1e6):               `"code":-32700`,
		"[]":                                   `"code":-32600`,
		"7":                                    `"code":-32600`,
		"null":                                 `"code":-32600`,
		`{"id":1,"method":"methods"}`:          `"id":1,"error":{"code":-32600`,
		`{"jsonrpc":"2.0","id":{}}`:            `"id":null,"error":{"code":-32600`,
		request("a", "nothing", "{}"):          `"id":"a","error":{"code":-32601`,
		request(1, "describe", `["x"]`):        `"code":-32602`,
		request(1, cancelMethod, "{}"):         `"code":-32602`,
		"[1" + strings.Repeat(",1", 200) + "]": "the limit is 100 requests",
	} {
		replies := serve(t, line, "", request(2, "format", `{"text":""}`))
		require.Len(t, replies, 2, want)
		assert.Contains(t, replies[0], want)
		assert.Contains(t, replies[1], `"id":2,"result"`)
	}
}

func TestAnIDComesBackAsItWasSent(t *testing.T) {
	for _, id := range []string{"null", "0", `""`, "1.5", "12345678901234567890123", `"a\/b"`} {
		line, want := `{"jsonrpc":"2.0","id":`+id+`,"method":"format","params":{"text":""}}`, `{"jsonrpc":"2.0","id":`+id+`,"result":{"text":""}}`
		assert.Equal(t, []string{want, "[" + want + "]"}, serve(t, line, "["+line+"]"))
	}
}

func TestEachInvalidEntryOfABatchIsAnswered(t *testing.T) {
	const others = `{"jsonrpc":"2.0","method":1},{"jsonrpc":"2.0","id":7,"method":"methods","params":"x"},{"jsonrpc":"2.0","method":"none"}`
	var replies []Response
	require.NoError(t, json.Unmarshal([]byte(serve(t, "[1,null,[],"+others+"]")[0]), &replies))
	var got []string
	for _, reply := range replies {
		got = append(got, fmt.Sprintf("%s %d", reply.ID, reply.Error.Code))
	}
	assert.Equal(t, []string{"null -32600", "null -32600", "null -32600", "null -32600", "7 -32600"}, got)
}

func TestAnInlineEncounterIsJSON(t *testing.T) {
	const params = `{"encounter":{"rules":"gurps","combatants":{"a":{"name":"A\/B","load":0.25e1},"b":{}}}}`
	assert.Contains(t, serve(t, request(1, "start", params))[0], `"name":"A/B"`)
}

func TestAMessageThatIsTooLarge(t *testing.T) {
	replies := serve(t, strings.Repeat(" ", limits.RequestBytes+1)+"{}", "\uFEFF"+request(2, "methods", "null"))
	assert.Contains(t, replies[0], "the limit is 48 MiB")
	assert.Contains(t, replies[1], `"id":2,"result"`)
}

func TestBatchesAndNotifications(t *testing.T) {
	const notification = `{"jsonrpc":"2.0","method":"start","params":{"rules":"gurps","fight":"a"}}`
	replies := serve(t, "["+notification+","+request(1, "close", `{"fight":"a"}`)+"]", notification, request(2, "close", `{"fight":"a"}`))
	assert.Equal(t, []string{`[{"jsonrpc":"2.0","id":1,"result":{}}]`, `{"jsonrpc":"2.0","id":2,"result":{}}`}, replies)
}

func TestRequestsTakeEffectInOrder(t *testing.T) {
	lines := []string{request(-1, "start", `{"encounter":"gurps/duel","fight":"a"}`)}
	for i := range 3 * maxOpen {
		lines = append(lines,
			fmt.Sprintf(`{"jsonrpc":"2.0","method":"set","params":{"fight":"a","who":"ada","field":"ST","value":%d}}`, i+1),
			request(i+1, "odds", `{"fight":"a","do":["ada pass"],"ask":["ada.ST"],"sample":1}`))
	}
	replies := serve(t, lines...)
	require.Len(t, replies, 1+3*maxOpen)
	for _, line := range replies[1:] {
		var reply struct {
			ID     float64
			Result struct{ Asks []struct{ Mean float64 } }
		}
		require.NoError(t, json.Unmarshal([]byte(line), &reply))
		assert.Equal(t, reply.ID, reply.Result.Asks[0].Mean)
	}
}

func TestALongCalculationHoldsNothingUpAndCanBeCanceled(t *testing.T) {
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- Serve(ctx, service.New(nil), in, out) }()
	lines := bufio.NewReader(replies)
	ask := func(line string) string {
		fmt.Fprintln(requests, line)
		reply, err := lines.ReadString('\n')
		require.NoError(t, err)
		return reply
	}
	fmt.Fprintln(requests, request("slow", "odds", `{"encounter":"gurps/brawl","sample":10000000,"effort":30}`))
	assert.Contains(t, ask(request(1, "methods", "{}")), `"id":1,"result"`)
	assert.Regexp(t, `"id":"slow".*"kind":"canceled"`, ask(`{"jsonrpc":"2.0","method":"$/cancelRequest","params":{"id":"slow"}}`))
	stop()
	assert.ErrorIs(t, <-done, context.Canceled)
}

func TestAClosedOutputEndsTheServer(t *testing.T) {
	replies, out := io.Pipe()
	require.NoError(t, replies.Close())
	assert.ErrorIs(t, Serve(t.Context(), service.New(nil), strings.NewReader(request(1, "methods", "{}")), out), io.ErrClosedPipe)
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("[" + request(1, "methods", "{}") + `,{"id":[]},3]`))
	f.Add([]byte(request("é", "x", "null")))
	f.Fuzz(func(t *testing.T, line []byte) {
		var out bytes.Buffer
		require.NoError(t, Serve(t.Context(), service.New(nil), bytes.NewReader(line), &out))
		for reply := range bytes.Lines(out.Bytes()) {
			require.True(t, json.Valid(reply), "%q", reply)
		}
	})
}
