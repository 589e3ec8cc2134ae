package main

import (
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/vetdiff/vetdiff/rules/dependencies/advisory/osvtest"
)

func init() {
	register(suite{
		name: "dependencies", run: timeDependencies,
		summary: "a lockfile's scan, and the hook (inputs: lockfile, a package-lock.json; osv, a mirror's folder)",
	})
}

func timeDependencies(b *bench) error {
	p, err := b.project("locked", 3)
	if err != nil {
		return err
	}
	lock, name := generatedLock(3000*b.scale), "a generated lockfile"
	if input := b.inputs["lockfile"]; input != "" {
		saved, err := os.ReadFile(input)
		if err != nil {
			return err
		}
		lock, name = string(saved), filepath.Base(filepath.Dir(input))
	}
	name = fmt.Sprintf("%s, %d KB", name, len(lock)>>10)
	peerData, err := b.prepareAdvisories()
	if err = errors.Join(err, p.write("package-lock.json", lock), p.commit("lock")); err != nil {
		return err
	}
	scanner := peer("osv-scanner", "scan", "source", "--offline", "--format", "json", "--lockfile", "package-lock.json")
	scanner.env = []string{"OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY=" + peerData}
	if err := p.compare("Scan of "+name, p.Dir,
		b.ours("scan", "--rules", "dependencies", "--format", "json", "package-lock.json"), scanner); err != nil {
		return err
	}

	without := b.ours("review", "--staged", "--rules", "debug-code,import-sort,secret-scan,security,infra")
	without.name = "without the pack"
	if err := errors.Join(p.edit(3), p.git("add", "-u")); err != nil {
		return err
	} else if err := p.compare("Hook: no lockfile", p.Dir, without, b.ours("review", "--staged")); err != nil {
		return err
	}
	added := strings.Replace(lock, `"node_modules/`,
		`"node_modules/added": {"version": "1.0.0"},`+"\n"+`"node_modules/`, 1)
	if err := errors.Join(p.write("package-lock.json", added), p.git("add", "-u")); err != nil {
		return err
	}
	return p.compare("Hook: one package added to "+name, p.Dir, without, b.ours("review", "--staged"))
}

// prepareAdvisories gives vetdiff and osv-scanner the same records, and returns the folder of the latter.
// Without a mirror it makes up about as many as OSV has for npm.
func (b *bench) prepareAdvisories() (string, error) {
	mirror := b.inputs["osv"]
	if mirror == "" {
		mirror = filepath.Join(b.dir, "osv")
		var records []osvtest.Record
		for i := range 210_000 {
			records = append(records, osvtest.Record{ID: fmt.Sprint("MAL-", i), Ecosystem: "npm",
				Name: fmt.Sprint("evil", i)})
			if i < 4000 {
				records = append(records,
					osvtest.Record{ID: fmt.Sprint("A-", i), Ecosystem: "npm", Name: fmt.Sprint("part", i*50),
						Fixed: "2.0.0"})
			}
		}
		if err := osvtest.Write(mirror, records...); err != nil {
			return "", err
		}
	}
	// On Linux a child's peak memory starts at its parent's, which making the records has raised.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // Other systems have no such file, nor the need.
	update := b.ours("advisories", "update", "--all", "--from", mirror)
	update.exits = []int{0}
	took, err := b.measure(b.dir, update)
	if err != nil {
		return "", err
	}
	fmt.Printf("\nCompiling the advisories took %s, and %s of CPU.\n", brief(took.wall), brief(took.cpu))
	// Its releases differ in the name of this folder.
	peerData := filepath.Join(b.dir, "peer")
	return peerData, errors.Join(os.Mkdir(peerData, 0o755), os.Symlink(mirror, filepath.Join(peerData, "osv-scanner")),
		os.Symlink(mirror, filepath.Join(peerData, "osv-scalibr")))
}

func generatedLock(packages int) string {
	var entries []string
	for i := range packages {
		digest := sha512.Sum512(fmt.Append(nil, i))
		entries = append(entries, fmt.Sprintf(`    "node_modules/part%[1]d": {
      "version": "1.0.0",
      "resolved": "https://registry.npmjs.org/part%[1]d/-/part%[1]d-1.0.0.tgz",
      "integrity": "sha512-%[2]s",
      "license": "MIT",
      "dependencies": {
        "part%[3]d": "^1.0.0"
      }
    }`, i, base64.StdEncoding.EncodeToString(digest[:]), 2*i+1))
	}
	return "{\n  \"lockfileVersion\": 3,\n  \"packages\": {\n" + strings.Join(entries, ",\n") + "\n  }\n}\n"
}
