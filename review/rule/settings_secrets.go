package rule

// SecretSettings is the `secrets` section.
type SecretSettings struct{}
