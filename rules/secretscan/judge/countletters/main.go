// Countletters writes the table by which package judge tells words from random letters.
// It counts letter triples in the words of the Go files below a folder.
//
//	countletters FOLDER OUTPUT
package main

import (
	"bytes"
	"io/fs"
	"log"
	"math"
	"os"
	"path/filepath"

	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
)

const (
	// Symbol 0 is the edge of a word, and the letters follow.
	symbols = 27
	// Words in fewer folders are mostly mnemonics and encoded data.
	leastFolders = 3
	// The chance that a random string ends at any one letter.
	randomEnd = 1.0 / 7
	// Entries are quarters of a bit, and one odd triple cannot outweigh a whole word.
	scale, leastBits = 4, -6
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: countletters FOLDER OUTPUT")
	}
	words, err := foldersOfWords(os.Args[1])
	if err == nil {
		err = os.WriteFile(os.Args[2], table(words), 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func foldersOfWords(root string) (map[string]map[string]bool, error) {
	words := map[string]map[string]bool{}
	tree := os.DirFS(root)
	err := fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) != ".go" {
			return err
		}
		text, err := fs.ReadFile(tree, path)
		for field := range bytes.FieldsSeq(text) {
			if len(field) > 40 || ascii.Of(field)&ascii.Digit != 0 {
				continue
			}
			for at := 0; at < len(field); {
				end := ascii.WordEnd(field, at)
				if word := string(bytes.ToLower(field[at:end])); len(word) >= 3 {
					if words[word] == nil {
						words[word] = map[string]bool{}
					}
					words[word][filepath.Dir(path)] = true
				}
				at = max(end, at+1)
			}
		}
		return err
	})
	return words, err
}

// table holds, for each triple, how much likelier its last symbol is in a word than in random letters.
func table(words map[string]map[string]bool) []byte {
	var triples [symbols * symbols][symbols]int
	var pairs [symbols][symbols]int
	for word, folders := range words {
		if len(folders) < leastFolders {
			continue
		}
		weight, before := int(math.Log2(float64(len(folders)))), 0
		for _, letter := range word + string(rune('a'-1)) {
			symbol := int(letter - 'a' + 1)
			triples[before][symbol] += weight
			pairs[before%symbols][symbol] += weight
			before = before%symbols*symbols + symbol
		}
	}
	var entries []byte
	for before := range triples {
		for symbol := range symbols {
			random := (1 - randomEnd) / (symbols - 1)
			if symbol == 0 {
				random = randomEnd
			}
			inWords := smoothed(triples[before], symbol, smoothed(pairs[before%symbols], symbol, random))
			entries = append(entries, byte(int8(math.Round(scale*max(leastBits, math.Log2(inWords/random))))))
		}
	}
	return entries
}

// smoothed is a symbol's share of the counts, drawn towards a prior where they are few.
func smoothed(counts [symbols]int, symbol int, prior float64) float64 {
	const priorWeight = 40
	total := 0
	for _, count := range counts {
		total += count
	}
	return (float64(counts[symbol]) + priorWeight*prior) / float64(total+priorWeight)
}
