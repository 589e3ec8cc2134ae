package convention

import (
	"cmp"
	"strings"
)

// phpName is the imported name as PHP-CS-Fixer compares it.
func phpName(i *Import) string {
	name := i.Module
	if i.From {
		name += " " + firstName(i).Name
	}
	return strings.TrimSpace(strings.ReplaceAll(name, `\`, " "))
}

func phpAlphabetical() Convention {
	return Convention{Name: "PHP-CS-Fixer", Compare: func(a, b *Import) int { return folded(phpName(a), phpName(b)) }}
}

func phpByLength() Convention {
	length := func(i *Import) int { return len(i.Node.Text()) }
	return Convention{
		Name: "PHP-CS-Fixer", Compare: func(a, b *Import) int { return cmp.Compare(length(a), length(b)) },
	}
}

func phpOrder(conventions ...Convention) finder {
	kind := func(i *Import) string {
		if i.Static {
			return strings.Fields(i.Node.Text())[1]
		}
		return "class"
	}
	return func(site) Policy {
		return Policy{Conventions: conventions, Apart: func(a, b *Import) bool { return kind(a) != kind(b) }}
	}
}

func php(s site) Policy {
	caseSensitive := Convention{
		Name: "PHP-CS-Fixer", Compare: func(a, b *Import) int { return strings.Compare(phpName(a), phpName(b)) },
	}
	return phpOrder(phpAlphabetical(), caseSensitive, Convention{Name: "PhpStorm", Compare: byModule(folded)},
		phpByLength())(s)
}
