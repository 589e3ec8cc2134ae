package plugin

import (
	"fmt"
	"net/url"
	"strings"
)

// Permission is "read_files", or "fetch:" and an origin.
type Permission string

// ReadFiles lets a plugin ask for any file of the reviewed tree.
const ReadFiles Permission = "read_files"

const fetchPrefix = "fetch:"

// UnmarshalText spells a permission in one way. A bare host stands for HTTPS.
func (p *Permission) UnmarshalText(text []byte) error {
	if *p = Permission(text); *p == ReadFiles {
		return nil
	}
	origin, isFetch := strings.CutPrefix(string(text), fetchPrefix)
	if !strings.Contains(origin, "://") {
		origin = "https://" + origin
	}
	address, err := url.Parse(origin)
	if !isFetch || err != nil || address.Scheme != "https" && address.Scheme != "http" ||
		address.Hostname() == "" || origin != address.Scheme+"://"+address.Host || strings.Contains(origin, "*") {
		return fmt.Errorf("%q is no permission; use %s or %sHOST", text, ReadFiles, fetchPrefix)
	}
	*p = toFetch(address)
	return nil
}

func toFetch(address *url.URL) Permission {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return Permission(fetchPrefix + address.Scheme + "://" +
		strings.TrimSuffix(strings.ToLower(address.Host), defaultPort))
}

// Meaning tells the user what they would grant.
func (p Permission) Meaning() string {
	if origin, isFetch := strings.CutPrefix(string(p), fetchPrefix); isFetch {
		return "send requests to " + origin + ", which can carry your code there"
	}
	return "read any file of the reviewed tree, with its secrets masked"
}
