package advisory

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/sourcegraph/conc/pool"

	"github.com/vetdiff/vetdiff/rules/dependencies/ecosystem"
)

const (
	// Past mostIncrements changed records, one archive is quicker than as many requests.
	mostIncrements = 1000
	// A record can reach the bucket after newer ones, and increments then miss it. A full download makes up for that.
	fullDownloadEvery = 7 * 24 * time.Hour
	parallelRequests  = 16
)

// Update asks for one ecosystem's index to be brought up to date.
type Update struct {
	Ecosystem ecosystem.Ecosystem
	// Unless leaves an index alone that is younger than this.
	Unless time.Duration
	// Progress, if set, is called concurrently: in kilobytes while an archive is fetched, and then in records.
	Progress func(done, total int)
}

// Updated says what an update did.
type Updated struct {
	// Records counts those that were read. Whole says that they were all, and not only the changed ones.
	Records int
	Whole   bool
}

// Update replaces the index in one step, so a failure or an interruption leaves the old one.
// Processes that update the same index take turns.
func (s Store) Update(ctx context.Context, asked Update) (Updated, error) {
	if s.Dir == "" {
		return Updated{}, errNoFolder
	} else if s.isYounger(asked) {
		return Updated{}, nil
	} else if err := os.MkdirAll(s.Dir, 0o755); err != nil {
		return Updated{}, err
	}
	lock := flock.New(s.path(asked.Ecosystem) + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return Updated{}, err
	}
	defer lock.Close()
	if s.isYounger(asked) {
		return Updated{}, nil
	}
	if asked.Progress == nil {
		asked.Progress = func(int, int) {}
	}
	u := updater{asked, mirror{s.Mirror, asked.Ecosystem}, s.path(asked.Ecosystem), s.now()}
	// Whatever keeps the increments from working, the archive either works or gives the better error.
	all, done, err := u.increments(ctx)
	if err != nil {
		if all, done, err = u.archive(ctx); err != nil {
			return Updated{}, err
		}
	}
	return done, u.replace(all)
}

func (s Store) isYounger(asked Update) bool {
	index, err := s.Open(asked.Ecosystem)
	if err != nil {
		return false
	}
	defer index.Close()
	return s.Age(index).Abs() < asked.Unless
}

type updater struct {
	Update
	from mirror
	path string
	now  time.Time
}

var errNeedsArchive = errors.New("increments will not do")

func (u updater) increments(ctx context.Context) (*contents, Updated, error) {
	index, err := openIndex(u.Ecosystem, u.path)
	if err != nil {
		return nil, Updated{}, err
	}
	defer index.Close()
	if index.mirror != hashOf(u.from.root) || u.now.Sub(index.Downloaded) > fullDownloadEvery {
		return nil, Updated{}, errNeedsArchive
	}
	ids, err := u.from.changedSince(ctx, index.Newest, mostIncrements)
	if err != nil || len(ids) > mostIncrements {
		return nil, Updated{}, cmp.Or(err, errNeedsArchive)
	}
	all, err := index.contents()
	if err != nil {
		return nil, Updated{}, err
	}
	all.Updated = u.now
	all.remove(ids)
	return all, Updated{Records: len(ids)}, u.addAll(ctx, all, len(ids), func(i int) (string, io.ReadCloser, error) {
		content, _, err := u.from.open(ctx, ids[i]+".json")
		return ids[i], content, err
	})
}

func (u updater) archive(ctx context.Context) (*contents, Updated, error) {
	// The lock keeps this name to one process, and the next update overwrites what a killed one left.
	download := u.path + ".zip"
	defer os.Remove(download)
	if err := u.download(ctx, download); err != nil {
		return nil, Updated{}, err
	}
	archive, err := zip.OpenReader(download)
	if err != nil {
		return nil, Updated{}, fmt.Errorf("all.zip: %w", err)
	}
	defer archive.Close()
	files := slices.DeleteFunc(archive.File, func(file *zip.File) bool {
		// An archive that was made on a Mac has a hidden twin of each file, which holds its attributes.
		return !strings.HasSuffix(file.Name, ".json") || strings.HasPrefix(file.Name, "__MACOSX/")
	})
	all := &contents{Dates{Updated: u.now, Downloaded: u.now}, hashOf(u.from.root), map[string][]*Record{}}
	return all, Updated{len(files), true}, u.addAll(ctx, all, len(files), func(i int) (string, io.ReadCloser, error) {
		content, err := files[i].Open()
		return files[i].Name, content, err
	})
}

func (u updater) download(ctx context.Context, to string) error {
	content, size, err := u.from.open(ctx, "all.zip")
	if err != nil {
		return err
	}
	defer content.Close()
	return writeFile(to, func(file io.Writer) error {
		const step = 256 << 10
		for done := int64(0); ; done += step {
			if _, err := io.CopyN(file, content, step); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return fmt.Errorf("all.zip: %w", err)
			} else if done < size {
				u.Progress(int(done>>10), int(size>>10)+1)
			}
		}
	})
}

func (u updater) addAll(ctx context.Context, all *contents, count int,
	open func(int) (string, io.ReadCloser, error)) error {
	var mu sync.Mutex
	done := 0
	workers := pool.New().WithContext(ctx).WithMaxGoroutines(parallelRequests).WithCancelOnError().WithFirstError()
	for i := range count {
		workers.Go(func(ctx context.Context) error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			name, content, err := open(i)
			if err != nil {
				return err
			}
			advisory, err := readRecord(u.Ecosystem, name, content)
			mu.Lock()
			defer mu.Unlock()
			all.add(advisory)
			done++
			u.Progress(done, count)
			return err
		})
	}
	return workers.Wait()
}

func (u updater) replace(all *contents) error {
	next := u.path + ".next"
	defer os.Remove(next)
	if err := writeFile(next, all.write); err != nil {
		return err
	}
	return os.Rename(next, u.path)
}

func writeFile(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Sync(), file.Close())
}
