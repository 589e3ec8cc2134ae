package report

// ModelPack is the pack of the issues that a model raised.
const ModelPack = "llm"

// SecondReview is the account of the model's review.
type SecondReview struct {
	Model string `json:"model"`
	// Incomplete says why the review did not finish. It is empty if it did.
	Incomplete string    `json:"incomplete,omitempty"`
	Files      []HotFile `json:"files"`
	Tokens     int       `json:"tokens"`
	// Standing holds the fingerprints, among those the front door asked about, whose code is unchanged.
	Standing []string `json:"-"`
}

// HotFile is a file that was chosen for the model.
type HotFile struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}
