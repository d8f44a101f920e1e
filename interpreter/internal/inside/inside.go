// Package inside lets the tools under interpreter reach the engine behind a public type, without that type exporting it.
//
// A public struct embeds a View of one of its fields, under an unexported alias. That promotes only an unexported
// method, so the struct's API shows nothing, yet Of accepts the struct and the compiler checks the type of the result.
// Code outside interpreter cannot import this package, and so cannot call Of.
package inside

// A View points to a field of the struct that embeds it.
type View[T any] struct{ field *T }

// Expose returns a view of field.
func Expose[T any](field *T) View[T] { return View[T]{field} }

func (v View[T]) get() T { return *v.field }

// Of returns the *core.Ruleset of a Ruleset, the *core.Encounter of an Encounter, or the *game.Fight of a Fight.
// A search takes a Copy of a fight instead.
func Of[T any](public interface{ get() T }) T { return public.get() }

// A Source makes copies of a part of the struct that embeds it.
type Source[T any] struct{ make func() (T, error) }

// Offer returns a source that calls make.
func Offer[T any](make func() (T, error)) Source[T] { return Source[T]{make} }

func (s Source[T]) copy() (T, error) { return s.make() }

// Copy returns a *game.Fight that is the caller's own, and needs nothing from a host. It has the values of any bound
// stats as they stand, and defeats end it. It is never nil, even after an error.
func Copy[T any](public interface{ copy() (T, error) }) (T, error) { return public.copy() }
