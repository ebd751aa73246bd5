package x

import (
	"regexp"
	"strings"
)

var cashtag = regexp.MustCompile(`^\$[A-Za-z]{1,6}(?:$|[[:punct:]])`)

func countCashtags(text string) int {
	count := 0
	for word := range strings.FieldsSeq(text) {
		if cashtag.MatchString(word) {
			count++
		}
	}
	return count
}
