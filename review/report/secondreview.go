package report

// ModelPack is the pack of the issues that a model raised.
const ModelPack = "llm"

// SecondReview is the account of the model's review.
type SecondReview struct {
	Model string `json:"model"`
	// Description is the model's short account of a request's change, if the settings ask for one.
	Description string `json:"description,omitempty"`
	// Incomplete says why the review did not finish. It is empty if it did.
	Incomplete string    `json:"incomplete,omitempty"`
	Files      []HotFile `json:"files"`
	// LeftOut are the changed files that the model did not review.
	LeftOut []HotFile `json:"left_out,omitempty"`
	// Tokens counts input and output, as the server reported them or else as estimated.
	Tokens   int `json:"tokens"`
	Budget   int `json:"budget"`
	Requests int `json:"requests"`
	// Dropped counts the claims that quoted no changed code, repeated a rule or were not confirmed.
	Dropped int `json:"dropped"`

	// Standing holds the fingerprints, among those the front door asked about, whose code is unchanged.
	Standing []string `json:"-"`
	// Anchors holds what AnchorOf returns.
	Anchors map[Place]string `json:"-"`
}

// HotFile is a file, with the reason why it was or was not chosen for the model.
type HotFile struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Cached says that an earlier run's result was used.
	Cached bool `json:"cached,omitempty"`
}

// Place is a line of a file.
type Place struct {
	Path string
	Line int
}

// AnchorOf returns the short word of letters, digits and dots by which a later review recognises
// the code of a model's issue. It is empty for any other issue, and if there was no second review.
func (s *SecondReview) AnchorOf(issue Issue) string {
	if s == nil || issue.Pack() != ModelPack {
		return ""
	}
	return s.Anchors[Place{issue.Path, issue.Line}]
}
