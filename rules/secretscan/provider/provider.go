// Package provider knows the credentials that services issue: a table row for each format.
package provider

import (
	"strings"
)

// Provider is a service, or a tool with a key format of its own.
type Provider struct {
	Name string
	// Revoke says how to withdraw a credential. If empty, the usual place is named.
	Revoke  string
	Formats []Format
}

// Format is one kind of credential.
type Format struct {
	// Kind follows the provider's name in messages.
	Kind string
	// Shapes are alternatives, separated by spaces. Shape gives their syntax.
	Shapes   string
	Evidence Evidence
	// Check, if set, tests a checksum or inner structure. Passing makes a match certain, and failing makes it doubtful.
	Check func(token []byte) bool
	// Named, if set, holds words separated by spaces. The shapes are then too plain to stand alone, and count only
	// for a value whose name contains one of the words, as MISTRAL_KEY contains "mistral".
	Named string
	// Partner is the shape of the secret that goes with an Identifier.
	Partner Shape
}

// Evidence is what a match proves.
type Evidence uint8

// The kinds of evidence.
const (
	// Distinctive shapes belong to live credentials and to nothing else.
	Distinctive Evidence = iota
	// Likely shapes are sometimes met by other values.
	Likely
	// Limited credentials open a sandbox, expire soon or are often published on purpose.
	Limited
	// Identifier is the harmless half of a pair.
	Identifier
	// Public values look like credentials and are meant to be seen.
	Public
)

// Groups returns the whole table.
func Groups() [][]Provider { return [][]Provider{development, infrastructure, models, services} }

// Slug is the provider's name as it stands in a rule's id.
func (p *Provider) Slug() string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '.' {
			return '-'
		}
		return r
	}, strings.ToLower(p.Name))
}

// Remedy says how to withdraw one of the provider's credentials.
func (p *Provider) Remedy() string {
	if p.Revoke != "" {
		return p.Revoke
	}
	return "revoke it in the API key settings of your " + p.Name + " account"
}
