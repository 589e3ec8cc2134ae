package main

import (
	"errors"
	"fmt"
	"path/filepath"
)

func init() {
	register(suite{name: "infra", summary: "the infra pack (input: infra)", run: timeInfra})
}

func timeInfra(b *bench) error {
	p, err := b.project("infra", 1)
	for i := 0; err == nil && b.inputs["infra"] == "" && i < 30*b.scale; i++ {
		err = errors.Join(
			p.write(fmt.Sprintf(".github/workflows/w%d.yml", i),
				"on: push\njobs:\n  build:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: "+
					"actions/checkout@v4\n      - run: make\n"),
			p.write(fmt.Sprintf("s%d/Dockerfile", i), "FROM alpine:3.21\nRUN apk add curl\nUSER app\n"),
			p.write(fmt.Sprintf("s%d/main.tf", i),
				"resource \"aws_db_instance\" \"a\" {\n  storage_encrypted = true\n}\n"))
	}
	if err != nil {
		return err
	}
	// Two of the checks of workflows belong to the security pack. trivy downloads the remote modules that
	// Terraform names, so give this suite a project without any.
	ours := b.ours("scan", "--rules", "infra,security/workflow-injection,security/untrusted-checkout", "--format",
		"json")
	trivy := peer("trivy", "config", "--quiet", "--skip-check-update", "--skip-version-check", "--disable-telemetry",
		"--misconfig-scanners", "dockerfile,helm,kubernetes,terraform", "--cache-dir", filepath.Join(b.dir, "trivy"),
		"--format", "json", ".")
	zizmor := peer("zizmor", "--offline", "--no-exit-codes", "--format", "json", ".")
	return p.compare("Infrastructure in "+p.name, p.Dir, ours, trivy, zizmor)
}
