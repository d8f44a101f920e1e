package workbench

import (
	"encoding/json"
	"errors"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/saves"
	"github.com/clinch-rules/clinch/interpreter/tabletop"
)

// mostListedFights is how many of the latest fights the page is offered.
const mostListedFights = 200

// A storedFight is a file in the folder of saved fights, which "clinch play" uses too.
type storedFight struct {
	Name    string          `json:"name"`    // empty for one that is new
	Version string          `json:"version"` // stands for the bytes on disk
	State   json.RawMessage `json:"state,omitempty"`
}

func (s *Server) routeFights(mux *http.ServeMux) {
	mux.Handle("GET /fights", answering(func(*http.Request, []byte) (any, error) {
		return map[string]any{"fights": saves.List(mostListedFights)}, nil
	}))
	mux.Handle("GET /fight", answering(func(r *http.Request, _ []byte) (any, error) { return readFight(r.URL.Query().Get("name")) }))
	mux.Handle("PUT /fight", answering(func(_ *http.Request, body []byte) (any, error) {
		var fight storedFight
		if json.Unmarshal(body, &fight) != nil {
			return nil, errors.New(`send JSON with "state", and for a fight that has a file its "name" and "version"`)
		}
		s.folder.saving.Lock() // so that the server doesn't stop halfway
		defer s.folder.saving.Unlock()
		return writeFight(fight)
	}))
}

// fightPath refuses a name that is not that of a file directly in the folder.
func fightPath(name string) (string, error) {
	if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\:`) || filepath.Ext(name) != ".json" {
		return "", errOffLimits
	}
	folder, err := saves.Folder()
	return filepath.Join(folder, name), err
}

func readFight(name string) (storedFight, error) {
	path, err := fightPath(name)
	if err != nil {
		return storedFight{}, err
	}
	file, keeper, err := saves.Open(path)
	if err == nil {
		_, err = file.Summary() // other JSON is not the page's to see
	}
	if err != nil {
		return storedFight{}, err
	}
	return storedFight{name, keeper.Version(), file.Bytes()}, nil
}

// writeFight gives another name back if something else has changed the file, which is then left alone.
func writeFight(fight storedFight) (storedFight, error) {
	file, err := tabletop.Read("(state)", fight.State)
	if err == nil {
		_, err = file.Summary() // what is written must open
	}
	path := ""
	if err == nil && fight.Name != "" {
		path, err = fightPath(fight.Name)
	}
	if err != nil {
		return storedFight{}, err
	}
	keeper := saves.KeeperOf(path, fight.Version)
	if err := keeper.Write(file.Title, file.Bytes()); err != nil {
		return storedFight{}, err
	}
	return storedFight{Name: filepath.Base(keeper.Path), Version: keeper.Version()}, nil
}
