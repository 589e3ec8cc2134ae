package suppress

// reach is which lines a comment covers.
type reach uint8

const (
	// By default it covers its own line only.
	_ reach = iota
	// ownOrNext is the comment's line or, if it stands alone, the next one.
	ownOrNext
	nextLine
	// ownOrOnward is the comment's line or, if it stands alone, all lines up to the dialect's end marker.
	ownOrOnward
	wholeFile
	// nextItem is the next line and what is indented under it, for attributes and annotations.
	nextItem
	// ownItem is the comment's line and what is indented under it or, if it stands alone, the nextItem.
	ownItem
	// ownStep is the item of a YAML list that holds the comment, and outside one the ownItem.
	ownStep
	// ownBlock is the unindented item that holds the comment, and for an unindented comment the whole file.
	ownBlock
)

// audience is which rules a comment dismisses when it names none.
type audience uint8

const (
	// By default it dismisses nothing unnamed.
	_ audience = iota
	// linted is every rule that has a counterpart in another linter, secrets excepted.
	linted
	// marked is every rule that lists the marker itself in AllowedBy.
	marked
	secrets
)

// dialect is one tool's way of allowing a line. Where markers overlap, the longer comes first.
type dialect struct {
	marker   string
	reach    reach
	audience audience
	end      string
	// inCode is true for a marker that needs no comment around it.
	inCode bool
}

const ownMarker = "vetdiff:ignore"

var dialects = []dialect{
	{marker: ownMarker, reach: ownOrNext},

	{marker: "gitleaks:allow", reach: ownOrNext, audience: secrets, inCode: true},
	{marker: "betterleaks:allow", reach: ownOrNext, audience: secrets, inCode: true},
	{marker: "trufflehog:ignore", audience: secrets},
	{marker: "pragma: allowlist secret", reach: ownOrNext, audience: secrets, inCode: true},
	{marker: "pragma: allowlist nextline secret", reach: nextLine, audience: secrets},

	{marker: "nosec", reach: ownOrNext, audience: marked},
	{marker: "nosemgrep", reach: ownOrNext, audience: marked},
	{marker: "nosonar", audience: linted},

	{marker: "ruff: noqa", reach: wholeFile, audience: linted},
	{marker: "flake8: noqa", reach: wholeFile, audience: linted},
	{marker: "noqa", audience: linted},
	{marker: "pylint: disable-next", reach: nextLine},
	{marker: "pylint: disable", reach: ownOrOnward, end: "pylint: enable"},

	{marker: "eslint-disable-line", audience: linted},
	{marker: "eslint-disable-next-line", reach: nextLine, audience: linted},
	{marker: "eslint-disable", reach: ownOrOnward, audience: linted, end: "eslint-enable"},
	{marker: "oxlint-disable-line", audience: linted},
	{marker: "oxlint-disable-next-line", reach: nextLine, audience: linted},
	{marker: "oxlint-disable", reach: ownOrOnward, audience: linted, end: "oxlint-enable"},
	{marker: "tslint:disable-line", audience: linted},
	{marker: "tslint:disable-next-line", reach: nextLine, audience: linted},
	{marker: "biome-ignore-all", reach: wholeFile},
	{marker: "biome-ignore", reach: nextLine},
	{marker: "deno-lint-ignore-file", reach: wholeFile, audience: linted},
	{marker: "deno-lint-ignore", reach: nextLine},

	{marker: "nolintnextline", reach: nextLine, audience: linted},
	{marker: "nolint", reach: ownOrNext, audience: linted},
	{marker: "rubocop:disable", reach: ownOrOnward, end: "rubocop:enable"},
	{marker: "rubocop:todo", reach: ownOrOnward, end: "rubocop:enable"},
	{marker: "phpcs:ignore", reach: ownOrNext, audience: linted},
	{marker: "phpcs:disable", reach: ownOrOnward, audience: linted, end: "phpcs:enable"},
	{marker: "shellcheck disable", reach: nextLine},
	{marker: "nopmd", audience: linted},

	{marker: "checkov:skip", reach: ownBlock},
	{marker: "trivy:ignore", reach: ownItem},
	{marker: "tfsec:ignore", reach: ownItem},
	{marker: "hadolint global ignore", reach: wholeFile},
	{marker: "hadolint ignore", reach: ownItem},
	{marker: "zizmor: ignore", reach: ownStep},

	{marker: "#![allow", reach: wholeFile, inCode: true},
	{marker: "#[allow", reach: nextItem, inCode: true},
	{marker: "#[expect", reach: nextItem, inCode: true},
	{marker: "@suppresswarnings", reach: nextItem, inCode: true},
	{marker: "@file:suppress", reach: wholeFile, inCode: true},
	{marker: "@suppress", reach: nextItem, inCode: true},
}
