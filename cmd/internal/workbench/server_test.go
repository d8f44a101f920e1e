package workbench

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl/limits"
)

const secret = "swordfish"

// A bench is a server on a folder of its own, beside which lies outside.rules.
type bench struct {
	*Server
	t *testing.T
}

func newBench(t *testing.T, files map[string]string) bench {
	dir := filepath.Join(t.TempDir(), "served")
	require.NoError(t, os.Mkdir(dir, 0o777))
	server, err := Listen(dir, 0)
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- server.Serve(ctx) }()
	t.Cleanup(func() {
		stop()
		assert.NoError(t, <-stopped)
	})
	b := bench{server, t}
	b.write("../outside.rules", secret)
	for name, text := range files {
		b.write(name, text)
	}
	return b
}

func (b bench) path(name string) string { return filepath.Join(b.Folder(), name) }

func (b bench) write(name, text string) {
	require.NoError(b.t, os.MkdirAll(filepath.Dir(b.path(name)), 0o777))
	require.NoError(b.t, os.WriteFile(b.path(name), []byte(text), 0o666))
}

func (b bench) onDisk(name string) string {
	data, err := os.ReadFile(b.path(name))
	require.NoError(b.t, err)
	return string(data)
}

// send takes headers as pairs of a name and a value.
func (b bench) send(method, address, body string, headers ...string) (*http.Response, string) {
	request, err := http.NewRequest(method, address, strings.NewReader(body))
	require.NoError(b.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	response, err := new(http.Transport).RoundTrip(request)
	require.NoError(b.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(b.t, err)
	return response, string(data)
}

type reply struct {
	Result document
	Error  struct{ Kind, Message string }
}

func (b bench) file(method, name string, sent document) (r reply) {
	body, err := json.Marshal(sent)
	require.NoError(b.t, err)
	_, text := b.send(method, b.URL()+"file?path="+url.QueryEscape(name), string(body))
	require.NoError(b.t, json.Unmarshal([]byte(text), &r), text)
	return r
}

func TestOnlyThePageItselfIsAnswered(t *testing.T) {
	b := newBench(t, nil)
	host := b.listener.Addr().String()
	port, onLoopback := strings.CutPrefix(host, "127.0.0.1:")
	require.True(t, onLoopback)
	for _, c := range []struct {
		name, base string
		headers    []string
		want       int
	}{
		{"its own origin", b.URL(), []string{"Origin", "http://" + host}, http.StatusOK},
		{"as localhost", b.URL(), []string{"Host", "localhost:" + port}, http.StatusOK},
		{"no token", "http://" + host + "/", nil, http.StatusForbidden},
		{"part of the token", "http://" + host + "/" + b.token[1:] + "/", nil, http.StatusForbidden},
		{"another host", b.URL(), []string{"Host", "club.example:" + port}, http.StatusForbidden},
		{"another origin", b.URL(), []string{"Origin", "http://club.example"}, http.StatusForbidden},
		{"an origin on another port", b.URL(), []string{"Origin", "http://127.0.0.1"}, http.StatusForbidden},
		{"a hidden origin", b.URL(), []string{"Origin", "null"}, http.StatusForbidden},
	} {
		for _, route := range [][2]string{{"GET", ""}, {"GET", "main.js"}, {"GET", "files"}, {"POST", "call/catalog"},
			{"PUT", "file?path=a.rules"}} {
			response, body := b.send(route[0], c.base+route[1], "{}", c.headers...)
			assert.Equal(t, c.want, response.StatusCode, "%s: %s", c.name, route)
			assert.Contains(t, response.Header.Get("Content-Security-Policy"), "default-src 'none'")
			assert.NotContains(t, response.Header.Get("Content-Security-Policy"), "unsafe")
			assert.NotContains(t, body, b.token)
		}
	}
}

func TestTheOneTimeAddressWorksOnce(t *testing.T) {
	b := newBench(t, nil)
	address := b.OneTimeURL()
	assert.NotContains(t, address, b.token)
	first, _ := b.send("GET", address, "")
	assert.Equal(t, "/"+b.token+"/", first.Header.Get("Location"))
	second, _ := b.send("GET", address, "")
	assert.Equal(t, http.StatusForbidden, second.StatusCode)
}

func TestOtherFilesAreOutOfReach(t *testing.T) {
	b := newBench(t, map[string]string{"notes.txt": secret, ".private/a.rules": secret, ".a.rules": secret, "ours.rules": ""})
	names := []string{"notes.txt", ".private/a.rules", ".a.rules", "../outside.rules", `..\outside.rules`, b.path("../outside.rules")}
	for name, target := range map[string]string{"out.rules": "../outside.rules", "in.rules": "notes.txt", "up": ".."} {
		if os.Symlink(target, b.path(name)) == nil {
			names = append(names, strings.Replace(name, "up", "up/outside.rules", 1))
		}
	}
	for _, name := range names {
		assert.Contains(t, b.file("GET", name, document{}).Error.Message, errOffLimits.Error(), name)
		assert.Contains(t, b.file("PUT", name, document{Text: "x", Version: versionOf([]byte(secret))}).Error.Message, errOffLimits.Error(), name)
		params, _ := json.Marshal(map[string]string{"rules": name})
		_, checked := b.send("POST", b.URL()+"call/check", string(params))
		assert.Contains(t, checked, errOffLimits.Error(), name)
	}
	assert.Equal(t, secret, b.onDisk("../outside.rules"))
	assert.Equal(t, secret, b.onDisk("notes.txt"))
	require.Len(t, b.folder.list(), 1)
}

func TestOnlyEncountersAndTheirSheetsAmongYAMLCanBeEdited(t *testing.T) {
	const other, duel, ogre = "password: " + secret, "rules: 5e\nCombatants: {ada: {sheet: ../ogre.yaml}}\n", "name: Ogre\n"
	b := newBench(t, map[string]string{"config.yaml": other, "club/duel.yaml": duel, "ogre.yaml": ogre, "typo.yaml": "rules: 5e\ncombatnts:"})
	kinds := map[string]kind{}
	for _, file := range b.folder.list() {
		kinds[file.Path] = file.Kind
	}
	assert.Equal(t, map[string]kind{"config.yaml": sheet, "club/duel.yaml": encounter, "ogre.yaml": sheet, "typo.yaml": encounter}, kinds)
	assert.Equal(t, duel, b.file("GET", "club/duel.yaml", document{}).Result.Text)
	assert.Equal(t, ogre, b.file("GET", "ogre.yaml", document{}).Result.Text)
	assert.Empty(t, b.file("GET", "config.yaml", document{}).Result.Text)
	assert.NotEmpty(t, b.file("PUT", "config.yaml", document{Text: duel, Version: versionOf([]byte(other))}).Error)
	assert.Equal(t, other, b.onDisk("config.yaml"))
	assert.NotEmpty(t, b.file("PUT", "club/duel.yaml", document{Text: "{}", Version: versionOf([]byte(duel))}).Error)
	assert.Equal(t, duel, b.onDisk("club/duel.yaml"))
}

func TestANewSheetIsSavedWithItsFolderAndItsPortrait(t *testing.T) {
	b := newBench(t, nil)
	large := `{"portrait": "` + strings.Repeat("A", limits.FileBytes) + `"}`
	assert.Empty(t, b.file("PUT", "foes/ogre.gcs", document{Text: large}).Error)
	assert.Len(t, b.file("GET", "foes/ogre.gcs", document{}).Result.Text, len(large))
}

func TestASaveNeverOverwritesWhatItHasNotSeen(t *testing.T) {
	b := newBench(t, map[string]string{"ours.rules": "# one\n"})
	opened := b.file("GET", "ours.rules", document{}).Result
	saved := b.file("PUT", "ours.rules", document{Text: "# two\n", Version: opened.Version}).Result
	assert.Equal(t, "# two\n", b.onDisk("ours.rules"))

	b.write("ours.rules", "# theirs\n")
	for _, version := range []string{saved.Version, ""} {
		assert.Equal(t, "changed", b.file("PUT", "ours.rules", document{Text: "# three\n", Version: version}).Error.Kind)
	}
	assert.Equal(t, "# theirs\n", b.onDisk("ours.rules"))
	left, err := os.ReadDir(b.Folder())
	require.NoError(t, err)
	assert.Len(t, left, 1)
}

func TestASaveKeepsLineEndingsAndPermissions(t *testing.T) {
	b := newBench(t, map[string]string{"ours.rules": "\xff\xfe#\x00\r\x00\n\x00"}) // UTF-16
	require.NoError(t, os.Chmod(b.path("ours.rules"), 0o600))
	before, _ := os.Stat(b.path("ours.rules"))
	opened := b.file("GET", "ours.rules", document{}).Result
	assert.Equal(t, "#\n", opened.Text)
	saved := b.file("PUT", "ours.rules", document{Text: "# é\n", Version: opened.Version}).Result
	assert.Equal(t, "# é\r\n", b.onDisk("ours.rules"))
	after, _ := os.Stat(b.path("ours.rules"))
	assert.Equal(t, before.Mode(), after.Mode())

	require.NoError(t, os.Chmod(b.path("ours.rules"), 0o400))
	assert.Contains(t, b.file("PUT", "ours.rules", document{Text: "# more\n", Version: saved.Version}).Error.Message, "read-only")
}

func TestSizesAreLimited(t *testing.T) {
	largest := strings.Repeat("#", limits.FileBytes)
	b := newBench(t, map[string]string{"huge.rules": largest + "#"})
	assert.Empty(t, b.file("PUT", "a.rules", document{Text: largest}).Error)
	assert.Contains(t, b.file("PUT", "b.rules", document{Text: largest + "#"}).Error.Message, "the limit is 1 MiB")
	assert.NoFileExists(t, b.path("b.rules"))
	assert.Contains(t, b.file("GET", "huge.rules", document{}).Error.Message, "the limit is 1 MiB")
	response, _ := b.send("POST", b.URL()+"call/catalog", strings.Repeat(" ", limits.RequestBytes+1))
	assert.Equal(t, http.StatusRequestEntityTooLarge, response.StatusCode)
}

func TestTheSiteHasItsPolicyAndSparesAnotherPage(t *testing.T) {
	dir := t.TempDir()
	index := filepath.Join(dir, "index.html")
	require.NoError(t, WriteSite(dir))
	require.NoError(t, WriteSite(dir), "its own page may be written again")
	page, err := os.ReadFile(index)
	require.NoError(t, err)
	assert.Contains(t, string(page), policy)

	require.NoError(t, os.WriteFile(index, []byte("our club"), 0o666))
	assert.ErrorIs(t, WriteSite(dir), os.ErrExist)
}
