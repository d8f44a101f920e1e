// Package dsl turns the text of a ruleset into a syntax tree, and reports mistakes with their places.
//
// The grammar is the participle tags of the tree. Read tree_decl.go, tree_part.go, tree_stmt.go and tree_phrase.go in
// that order; grammar.go lists the members of each union. The parser never backtracks, because with lookahead participle
// blames the wrong token, so alternatives that start alike are told apart by (?= …) and (?! …). A field without a tag,
// such as every Span and Head, is filled in from the tokens that its node matched (complete.go).
//
// Three things are written by hand:
//
//   - The lexer (internal/lex), which reads pasted punctuation, decides which line breaks end a statement, and
//     labels each token with the kind of block that it is in.
//   - Expressions (expr.go, operand.go), through ParseTypeWith. Tags would need a node for each of nine levels of
//     precedence, and cannot see the spaces that tell "a -1" from "a-1" in an action.
//   - Recovery (recover.go, internal/advice). Participle stops at the first error and describes it with Go's type names. So a
//     declaration that fails is read again a line at a time, with the same grammar, and each error is put in plain words.
//
// For editors, Typed gives the tokens before a cursor, and Reparse parses a file again after an edit.
package dsl
