package main

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

const summary = "Reviews a change and says what it introduced"

// wheel packs the binary as a script of a Python package. pip puts it on PATH as it is, so no Python ever runs.
func (r release) wheel(b built) (artifact, error) {
	version := pythonVersion(r.version)
	stem, tags := "vetdiff-"+version, ""
	for platform := range strings.SplitSeq(b.wheelTag, ".") {
		tags += "Tag: py3-none-" + platform + "\n"
	}
	info, script := stem+".dist-info/", stem+".data/scripts/"+b.program()
	files := map[string][]byte{
		script: b.binary,
		info + "METADATA": fmt.Appendf(nil, "Metadata-Version: 2.1\nName: vetdiff\nVersion: %s\nSummary: %s\n",
			version, summary),
		info + "WHEEL": []byte("Wheel-Version: 1.0\nGenerator: vetrelease\nRoot-Is-Purelib: false\n" + tags),
	}
	for name, text := range b.licences {
		files[info+"licenses/"+name] = text
	}
	var record []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		sum := sha256.Sum256(files[name])
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n",
			name, base64.RawURLEncoding.EncodeToString(sum[:]), len(files[name]))
	}
	files[info+"RECORD"] = append(record, info+"RECORD,,\n"...)
	content, err := r.zip(files, script)
	return artifact{stem + "-py3-none-" + b.wheelTag + ".whl", content}, err
}

// pythonVersion spells a version as PEP 440 does. A suffix that it has no word for makes a development release.
func pythonVersion(version string) string {
	number, suffix, isEarly := strings.Cut(strings.ToLower(version), "-")
	if !isEarly {
		return number
	}
	if parts := regexp.MustCompile(`^(?:(a)lpha|(b)eta|(rc))[.-]?(\d+)$`).FindStringSubmatch(suffix); parts != nil {
		return number + strings.Join(parts[1:], "")
	}
	return number + ".dev0+" + strings.Join(regexp.MustCompile(`[a-z\d]+`).FindAllString(suffix, -1), ".")
}
