package saved

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/internal/link"
)

// Located is where a save's rules are now.
type Located struct {
	Stack []string
	// Copies are the save's own texts of the files, by the paths that they now have.
	Copies map[string]string
}

// Locate looks for the rules among files. Folder is where the save is, or empty if it isn't on a disk.
// Each of more takes the place of a missing file of the same name, or else goes on top.
func (r Rules) Locate(files link.Files, folder string, more []string) Located {
	found, more := Located{Copies: map[string]string{}}, slices.Clone(more)
	for _, name := range r.Stack {
		if _, problem := (link.Files{}).Open(link.Ref{Name: name}, link.Rules); problem == nil { // it is shipped
			found.Stack = append(found.Stack, name)
			continue
		}
		places := r.placesOf(name, folder)
		place := places[0]
		if at := slices.IndexFunc(places, files.Has); at >= 0 {
			place = places[at]
		} else if at := slices.IndexFunc(more, func(other string) bool { return filepath.Base(other) == path.Base(name) }); at >= 0 {
			place = files.Portable(link.Ref{Name: more[at]})
			more = slices.Delete(more, at, at+1)
		}
		found.Stack = append(found.Stack, place)
		for file, text := range r.Files {
			found.Copies[moved(file, path.Dir(name), path.Dir(place))] = text
		}
	}
	for file, text := range r.Files { // what is named by a full path is looked for there, wherever the rest has gone
		if _, taken := found.Copies[file]; !taken {
			found.Copies[file] = text
		}
	}
	found.Stack = append(found.Stack, more...)
	return found
}

// placesOf lists where a file may be, the likeliest first.
func (r Rules) placesOf(name, folder string) []string {
	switch {
	case folder == "":
		return []string{name}
	case r.Folder != "":
		return []string{moved(name, r.Folder, folder), name}
	}
	// The save doesn't say where it was written, so it may have been in any folder above the file.
	places := []string{name}
	for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "/") {
		places = append(places, path.Join(folder, rest))
	}
	return places
}

// moved gives the path that leads from one folder as file did from another. It is file if there is no such path.
func moved(file, from, to string) string {
	relative, err := filepath.Rel(filepath.FromSlash(from), filepath.FromSlash(file))
	if err != nil || from == to {
		return file
	}
	return link.Locate(link.Ref{Name: to + "/" + filepath.ToSlash(relative)})
}
