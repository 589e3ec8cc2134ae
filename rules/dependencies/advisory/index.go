package advisory

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"io"
	"maps"
	"slices"
	"sort"
	"time"

	"golang.org/x/exp/mmap"

	"github.com/vetdiff/vetdiff/rules/dependencies/ecosystem"
)

// An index file is a header, a table with a row for each package in order of its name's hash, and each package's
// records as JSON. It is mapped into memory, so a look-up reads only the few pages that it needs.
const (
	indexMagic = "vetdiff advisories 2\n"
	headerSize = len(indexMagic) + 6*8
	// A row holds the hash, then the offset, size and checksum of the records, and last its own checksum.
	rowFields = 8 + 8 + 4 + 4
	rowSize   = rowFields + 4
)

// ErrDamaged is the error of an index that was cut short or overwritten.
var ErrDamaged = errors.New("the index of advisories is damaged")

// Index is one ecosystem's advisories. It is safe for concurrent use, and must be closed.
type Index struct {
	Ecosystem ecosystem.Ecosystem
	Dates
	// Packages counts those that have an advisory.
	Packages int
	file     *mmap.ReaderAt
	// mirror is a hash of the address that the records came from.
	mirror uint64
}

// Dates say how fresh an index is.
type Dates struct {
	// Updated is when the mirror was last asked for changes, and Downloaded when all was last fetched.
	Updated, Downloaded time.Time
	// Newest is when the most recent record was modified.
	Newest time.Time
}

// entry is one package in the file.
type entry struct {
	Name    string    `json:"n"`
	Records []*Record `json:"r"`
}

func hashOf(text string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return hash.Sum64()
}

func openIndex(in ecosystem.Ecosystem, path string) (*Index, error) {
	file, err := mmap.Open(path)
	if err != nil {
		return nil, err
	}
	header := make([]byte, headerSize)
	_, err = file.ReadAt(header, 0)
	field := func(i int) uint64 { return binary.LittleEndian.Uint64(header[len(indexMagic)+8*i:]) }
	if err != nil || string(header[:len(indexMagic)]) != indexMagic || field(0) != uint64(file.Len()) ||
		field(1) > field(0)/rowSize || field(1) == 0 && file.Len() != headerSize {
		return nil, errors.Join(ErrDamaged, file.Close())
	}
	date := func(i int) time.Time { return time.UnixMicro(int64(field(i))) }
	return &Index{in, Dates{date(3), date(4), date(5)}, int(field(1)), file, field(2)}, nil
}

// Close unmaps the file.
func (x *Index) Close() error { return x.file.Close() }

func (x *Index) row(number int) (row [rowSize]byte) {
	_, _ = x.file.ReadAt(row[:], int64(headerSize+number*rowSize)) // A short row fails its checksum.
	return row
}

// rowChecksum covers the number of rows too, so that a damaged count is noticed.
func rowChecksum(fields []byte, rows int) uint32 {
	return crc32.Update(uint32(rows), crc32.IEEETable, fields)
}

func (x *Index) isSound(number int) bool {
	row := x.row(number)
	return rowChecksum(row[:rowFields], x.Packages) == binary.LittleEndian.Uint32(row[rowFields:])
}

func (x *Index) hashAt(number int) uint64 {
	row := x.row(number)
	return binary.LittleEndian.Uint64(row[:])
}

func (x *Index) entry(number int) (found entry, err error) {
	row := x.row(number)
	offset, size := binary.LittleEndian.Uint64(row[8:]), binary.LittleEndian.Uint32(row[16:])
	text := make([]byte, min(int(size), x.file.Len()))
	if _, err := x.file.ReadAt(text, int64(offset)); err != nil ||
		crc32.ChecksumIEEE(text) != binary.LittleEndian.Uint32(row[20:]) || json.Unmarshal(text, &found) != nil {
		return entry{}, ErrDamaged
	}
	return found, nil
}

func (x *Index) records(name string) ([]*Record, error) {
	hash := hashOf(name)
	first := sort.Search(x.Packages, func(i int) bool { return x.hashAt(i) >= hash })
	// A damaged row could lead the search astray, and the package would pass as clean. It has not, if the
	// two rows that the search ends between are sound.
	if first > 0 && !x.isSound(first-1) || first < x.Packages && !x.isSound(first) {
		return nil, ErrDamaged
	}
	for i := first; i < x.Packages && x.hashAt(i) == hash; i++ {
		if found, err := x.entry(i); err != nil || found.Name == name {
			return found.Records, err
		}
	}
	return nil, nil
}

// contents is an index while it is being made.
type contents struct {
	Dates
	mirror uint64
	byName map[string][]*Record
}

func (x *Index) contents() (*contents, error) {
	all := &contents{x.Dates, x.mirror, make(map[string][]*Record, x.Packages)}
	for i := range x.Packages {
		found, err := x.entry(i)
		if err != nil {
			return nil, err
		}
		all.byName[found.Name] = found.Records
	}
	return all, nil
}

func (c *contents) add(advisory compiled) {
	for name, record := range advisory.records {
		c.byName[name] = append(c.byName[name], record)
	}
	// A date in the future would hide every change until then.
	if advisory.modified.After(c.Newest) && !advisory.modified.After(c.Updated) {
		c.Newest = advisory.modified
	}
}

func (c *contents) remove(ids []string) {
	slices.Sort(ids)
	for name, records := range c.byName {
		c.byName[name] = slices.DeleteFunc(records, func(r *Record) bool {
			_, found := slices.BinarySearch(ids, r.ID)
			return found
		})
	}
	maps.DeleteFunc(c.byName, func(_ string, records []*Record) bool { return len(records) == 0 })
}

func (c *contents) write(to io.Writer) error {
	type hashed struct {
		hash uint64
		name string
	}
	names := make([]hashed, 0, len(c.byName))
	for name := range c.byName {
		names = append(names, hashed{hashOf(name), name})
	}
	slices.SortFunc(names, func(a, b hashed) int { return cmp.Compare(a.hash, b.hash) })
	order, start := binary.LittleEndian, headerSize+len(names)*rowSize
	var table, body []byte
	for _, each := range names {
		text, err := json.Marshal(entry{each.name, c.byName[each.name]})
		if err != nil {
			return fmt.Errorf("%s: %w", each.name, err)
		}
		table = order.AppendUint64(order.AppendUint64(table, each.hash), uint64(start+len(body)))
		table = order.AppendUint32(order.AppendUint32(table, uint32(len(text))), crc32.ChecksumIEEE(text))
		table = order.AppendUint32(table, rowChecksum(table[len(table)-rowFields:], len(names)))
		body = append(body, text...)
	}
	header := []byte(indexMagic)
	for _, field := range []uint64{
		uint64(start + len(body)), uint64(len(names)), c.mirror,
		uint64(c.Updated.UnixMicro()), uint64(c.Downloaded.UnixMicro()), uint64(c.Newest.UnixMicro()),
	} {
		header = order.AppendUint64(header, field)
	}
	_, err := io.Copy(to, io.MultiReader(bytes.NewReader(header), bytes.NewReader(table), bytes.NewReader(body)))
	return err
}
