package main

import (
	"fmt"
	"strings"
)

// sketches are source files in outline: a head, and a function to repeat with %[1]d counting.
var sketches = []struct{ extension, head, function string }{
	{".py", "import json\nimport logging\nimport os\n\nlog = logging.getLogger(__name__)\n", `

def load_%[1]d(folder, limit=%[1]d):
    """Return the newest records of a folder."""
    records = []
    for name in sorted(os.listdir(folder))[:limit]:
        with open(os.path.join(folder, name)) as stream:
            records.append(json.load(stream))
    log.info("loaded %%d records", len(records))
    return records
`},
	{".go", "package store\n\nimport (\n\t\"fmt\"\n\t\"strings\"\n)\n", `
// Label%[1]d joins the parts that are not empty.
func Label%[1]d(parts []string) (string, error) {
	var kept []string
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" {
			kept = append(kept, part)
		}
	}
	if len(kept) > %[1]d {
		return "", fmt.Errorf("too many parts: %%d", len(kept))
	}
	return strings.Join(kept, "/"), nil
}
`},
	{".ts", "import { z } from \"zod\";\n", `
export async function total%[1]d(items: { price: number; count: number }[]): Promise<number> {
  const checked = z.array(z.object({ price: z.number(), count: z.number() })).parse(items);
  return checked.filter((item) => item.count > %[1]d).reduce((sum, item) => sum + item.price * item.count, 0);
}
`},
}

// generatedFile returns the file with that number, of about 7 KB.
func generatedFile(number int) (path, content string) {
	const functions, filesPerFolder = 24, 20
	sketch := sketches[number%len(sketches)]
	var text strings.Builder
	text.WriteString(sketch.head)
	for i := range functions {
		fmt.Fprintf(&text, sketch.function, number*functions+i)
	}
	folder := number / filesPerFolder
	return fmt.Sprintf("src/area%d/part%d/unit%d%s", folder/filesPerFolder, folder, number, sketch.extension),
		text.String()
}
