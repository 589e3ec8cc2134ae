package forge

import "fmt"

// maxPages stops a server that never comes to an end.
const maxPages = 1000

// AllPages gathers a paged list. read gets the zero cursor first, and returns it after the last page.
func AllPages[Item any, Cursor comparable](read func(Cursor) ([]Item, Cursor, error)) ([]Item, error) {
	var all []Item
	var cursor, end Cursor
	for range maxPages {
		page, next, err := read(cursor)
		if err != nil {
			return nil, err
		}
		if all, cursor = append(all, page...), next; next == end {
			return all, nil
		}
	}
	return nil, fmt.Errorf("the forge's list goes on for more than %d pages", maxPages)
}
