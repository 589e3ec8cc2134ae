package change

import (
	"io"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/internal/objects"
)

// Tag is an annotated tag, whose message is published like a commit's.
type Tag struct{ ID, Name, Message string }

func (c *Change) allTags() (tags []Tag, err error) {
	listing, err := c.repo.Output(c.ctx, "for-each-ref", "--format=%(objecttype) %(objectname)", "refs/tags")
	for line := range strings.Lines(listing) {
		if id, isAnnotated := strings.CutPrefix(strings.TrimSpace(line), "tag "); isAnnotated && err == nil {
			var behind []Tag
			behind, err = c.tagsBehind(id)
			tags = append(tags, behind...)
		}
	}
	return tags, err
}

// tagsBehind follows an object for as long as it is a tag.
func (c *Change) tagsBehind(id string) (tags []Tag, err error) {
	for id != "" && err == nil && !slices.ContainsFunc(tags, func(tag Tag) bool { return tag.ID == id }) {
		next := ""
		err = c.store.Stream(id, func(header objects.Header, content io.Reader) error {
			if header.Type != "tag" {
				return nil
			}
			text, err := io.ReadAll(content)
			fields, message, _ := strings.Cut(string(text), "\n\n")
			tags, next = append(tags, Tag{header.ID, field(fields, "tag"), message}), field(fields, "object")
			return err
		})
		id = next
	}
	return tags, err
}

func field(fields, name string) string {
	_, value, _ := strings.Cut("\n"+fields, "\n"+name+" ")
	value, _, _ = strings.Cut(value, "\n")
	return value
}
