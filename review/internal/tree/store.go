package tree

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"

	"github.com/vetdiff/vetdiff/review/atomicfile"
	"github.com/vetdiff/vetdiff/review/cachedir"
)

// filterStore keeps the name filters of one repository in a file, by blob id. It holds those of one tree only, so it
// cannot outgrow the repository. Any trouble with it just costs the time to make them again. A nil store keeps nothing.
type filterStore struct {
	cacheDir, repositoryDir string
	added                   int
}

const (
	// filterVersion must change whenever a filter's bits would.
	filterVersion = 2
	// fewestAdded is how many new filters cost more to make again than the file does to write.
	fewestAdded = 24
	// unusedFor is how long a repository's file is kept after it was last written.
	unusedFor = 30 * 24 * time.Hour
)

// path returns "" if there is no safe place for the file.
func (s *filterStore) path() string {
	if s == nil {
		return ""
	}
	repository, err := filepath.Abs(s.repositoryDir)
	if err != nil || cachedir.Trusted(s.cacheDir) == "" {
		return ""
	}
	return filepath.Join(s.cacheDir, fmt.Sprintf("%.12x-%d", sha256.Sum256([]byte(repository)), filterVersion))
}

func (s *filterStore) noteAdded() {
	if s != nil {
		s.added++
	}
}

func (s *filterStore) isWorthSaving() bool { return s != nil && s.added >= fewestAdded }

// load returns no filters unless the file is whole. It holds each blob id and each filter after its length, and ends
// in a checksum of the rest.
func (s *filterStore) load() map[string]nameFilter {
	filters := map[string]nameFilter{}
	content, _ := os.ReadFile(s.path())
	end := len(content) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(content[:end]) != binary.BigEndian.Uint32(content[end:]) {
		return filters
	}
	for rest := content[:end]; len(rest) > 0; {
		var blob, filter []byte
		blob, rest = cutRecord(rest)
		filter, rest = cutRecord(rest)
		filters[string(blob)] = filter
	}
	return filters
}

func appendRecord(content, record []byte) []byte {
	return append(binary.AppendUvarint(content, uint64(len(record))), record...)
}

// cutRecord returns nothing at all if the length is wrong.
func cutRecord(content []byte) (record, rest []byte) {
	length, size := binary.Uvarint(content)
	if size <= 0 || length > uint64(len(content)-size) {
		return nil, nil
	}
	return content[size:][:length], content[size:][length:]
}

func (s *filterStore) save(filters map[string]nameFilter) {
	path := s.path()
	if path == "" || os.MkdirAll(s.cacheDir, 0o700) != nil {
		return
	}
	var content []byte
	for blob, filter := range filters {
		content = appendRecord(appendRecord(content, []byte(blob)), filter)
	}
	_ = atomicfile.Write(path, binary.BigEndian.AppendUint32(content, crc32.ChecksumIEEE(content)), 0o600)
	others, _ := os.ReadDir(s.cacheDir)
	for _, other := range others {
		if info, err := other.Info(); err == nil && time.Since(info.ModTime()) > unusedFor {
			_ = os.Remove(filepath.Join(s.cacheDir, other.Name()))
		}
	}
}
