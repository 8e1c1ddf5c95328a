package ies

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// reader takes numbers from text in which lines end anywhere. After a failure it takes only zeros.
type reader struct {
	text string
	at   int
	err  error
}

var tiltLine = regexp.MustCompile(`(?im)^[ \t]*TILT[ \t]*=[ \t]*(.*)`)

// afterTilt passes the header, whose keywords are free text in any encoding.
func afterTilt(text string) (r *reader, included bool, err error) {
	match := tiltLine.FindStringSubmatchIndex(text)
	if match == nil {
		return nil, false, errors.New("it has no TILT= line, so it is not an IES file; export it as LM-63")
	}
	return &reader{text: text, at: match[1]}, strings.EqualFold(strings.TrimSpace(text[match[2]:match[3]]), "INCLUDE"), nil
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %s", 1+strings.Count(r.text[:r.at], "\n"), fmt.Sprintf(format, args...))
	}
}

// separators include the mark with which DOS ends a file.
const separators = " \t\r\n,\x1a"

func (r *reader) number(what string) float64 {
	if r.err != nil {
		return 0
	}
	word := strings.TrimLeft(r.text[r.at:], separators)
	if word == "" {
		r.fail("the file ends before %s", what)
		return 0
	}
	r.at = len(r.text) - len(word)
	if end := strings.IndexAny(word, separators); end >= 0 {
		word = word[:end]
	}
	r.at += len(word)
	x, err := strconv.ParseFloat(word, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		r.fail("%s is %.20q, which is not a number", what, word)
		return 0
	}
	return x
}

func (r *reader) skip(what string, count int) {
	for range count {
		r.number(what)
	}
}
