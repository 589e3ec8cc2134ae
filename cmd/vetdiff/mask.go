package main

import (
	"io"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/review"
)

// engineOutput annotates a command whose standard output is the engine's. That is masked already,
// and programs read it, so it must not be altered again.
const engineOutput = "engine-output"

func printsEngineOutput(cmd *cobra.Command) { cmd.Annotations = map[string]string{engineOutput: "yes"} }

// maskOutput sends all else that commands print, their errors included, through the mask.
func maskOutput(root *cobra.Command) {
	mask := sync.OnceValue(func() func(string) string { return review.DefaultMask(builtInPacks()) })
	root.SetErr(maskedWriter{os.Stderr, mask})
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		if cmd.Annotations[engineOutput] == "" {
			cmd.SetOut(maskedWriter{cmd.OutOrStdout(), mask})
		}
	}
}

// maskedWriter masks each write by itself, so a message must be written in one piece.
type maskedWriter struct {
	to   io.Writer
	mask func() func(string) string
}

func (w maskedWriter) Write(text []byte) (int, error) {
	// Masking keeps a text's length.
	return io.WriteString(w.to, w.mask()(string(text)))
}
