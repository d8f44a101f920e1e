// Package rulesets holds the shipped rules, house rules and example encounters.
//
// A file's place gives it its name:
//
//	SYSTEM/SYSTEM.rules            the ruleset SYSTEM, which includes the files beside it
//	SYSTEM/house/NAME.rules        the house rule SYSTEM/NAME
//	SYSTEM/encounters/NAME.yaml    the encounter SYSTEM/NAME
//	SYSTEM/tests/*.rules           the tests of SYSTEM
package rulesets

import (
	"embed"
	"io/fs"
	"path"
	"strings"
)

//go:embed */*
var files embed.FS

// FS is every shipped file, at the paths that the catalog gives.
func FS() fs.FS { return files }

// Kind is what a shipped file is.
type Kind string

// The kinds of shipped file that have a name.
const (
	System    Kind = "ruleset"
	HouseRule Kind = "house rule"
	Encounter Kind = "encounter"
)

// An Entry is a shipped file that can be named wherever a file can.
type Entry struct {
	Name   string // such as gurps or gurps/duel
	Kind   Kind
	System string
	Path   string // in FS
}

// Catalog lists each system, followed by its house rules and its encounters.
func Catalog() []Entry {
	var entries []Entry
	for _, system := range namesIn(".") {
		main := path.Join(system, system+".rules")
		if _, err := fs.Stat(files, main); err != nil {
			continue
		}
		entries = append(entries, Entry{Name: system, Kind: System, System: system, Path: main})
		entries = append(entries, entriesIn(system, "house", ".rules", HouseRule)...)
		entries = append(entries, entriesIn(system, "encounters", ".yaml", Encounter)...)
	}
	return entries
}

func entriesIn(system, folder, extension string, kind Kind) []Entry {
	var entries []Entry
	for _, file := range namesIn(path.Join(system, folder)) {
		if name, ok := strings.CutSuffix(file, extension); ok {
			entries = append(entries, Entry{Name: system + "/" + name, Kind: kind, System: system, Path: path.Join(system, folder, file)})
		}
	}
	return entries
}

func namesIn(folder string) []string {
	listed, _ := files.ReadDir(folder) // a system need not have every folder
	names := make([]string, len(listed))
	for i, entry := range listed {
		names[i] = entry.Name()
	}
	return names
}
