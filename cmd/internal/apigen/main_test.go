package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPublishedMessagesMatchTheGoTypes(t *testing.T) {
	t.Chdir("../../..")
	files, err := generate()
	require.NoError(t, err)
	for path, want := range files {
		published, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.True(t, string(want) == string(published), `%s is out of date: run "go generate ./cmd/internal/apigen"`, path)
	}
}
