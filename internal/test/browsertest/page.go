package browsertest

import (
	"context"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// Page is a tab that a test drives. Its scripts are expressions, in which $ finds an element.
type Page struct {
	// CheckConsole fails the test if the page has written to the console. It may be called once.
	CheckConsole func()

	tb  testing.TB
	tab context.Context
}

// Visit is [Open] for a page that is served, in a window of some size.
func Visit(tb testing.TB, address string, width, height int64) *Page {
	tb.Helper()
	p := &Page{tb: tb}
	p.tab, p.CheckConsole = navigate(tb, address, chromedp.EmulateViewport(width, height))
	return p
}

// Do fails the test if a step fails.
func (p *Page) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.tb.Helper()
	if err := chromedp.Do(p.tab, steps...); err != nil {
		p.tb.Fatal(err)
	}
}

// Text returns a script's value, as a string.
func (p *Page) Text(script string) string {
	p.tb.Helper()
	text, err := chromedp.Run(p.tab, chromedp.Evaluate[string](`($ => String(`+script+`))(query => document.querySelector(query))`))
	if err != nil {
		p.tb.Fatalf("%s: %v", script, err)
	}
	return text
}

// Await returns once a script's value counts as true.
func (p *Page) Await(script string) {
	p.tb.Helper()
	for p.Text("Boolean("+script+")") != "true" {
		time.Sleep(50 * time.Millisecond)
	}
}
