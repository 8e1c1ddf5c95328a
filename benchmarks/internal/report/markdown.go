package report

import (
	_ "embed"
	"io"
	"regexp"
	"text/template"
)

//go:embed summary.md.tmpl
var markdownSource string

var markdownTemplate = template.Must(template.New("").Funcs(template.FuncMap{"text": plainMarkdown, "purpose": purposeOf}).Parse(markdownSource))

var (
	// markup matches what could start emphasis, code, a link, a tag, a formula, an emoji, a cell or a block.
	markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$#@]|^[-+=]|:\\S|(?i:www)\\.|^\\d+[.)]")
	marks  = regexp.MustCompile(`[[:punct:]]`)
	breaks = regexp.MustCompile(`[\s\p{Cc}\p{Zl}\p{Zp}]+`)
)

// plainMarkdown keeps text on one line, and has it shown as it is.
func plainMarkdown(text string) string {
	return markup.ReplaceAllStringFunc(breaks.ReplaceAllString(text, " "), func(found string) string {
		return marks.ReplaceAllString(found, `\$0`)
	})
}

func (v view) writeMarkdown(w io.Writer) error { return markdownTemplate.Execute(w, v) }
