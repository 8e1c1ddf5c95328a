// Package browsertest opens the pages that Keel writes in a headless browser, for tests.
package browsertest

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// Open shows a file in Chromium, and returns the context of its tab, and a function that fails the
// test if the page has written to the console by then. Without a browser it skips the test, or
// fails it if KEEL_REQUIRE_ASSETS is set.
func Open(tb testing.TB, path string) (tab context.Context, checkConsole func()) {
	tb.Helper()
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	return navigate(tb, address.String())
}

func navigate(tb testing.TB, address string, first ...chromedp.Action[chromedp.Void]) (tab context.Context, checkConsole func()) {
	tb.Helper()
	tab = start(tb)
	console := chromedp.Console(tab)
	if err := chromedp.Do(tab, append(first, chromedp.Navigate(address))...); err != nil {
		tb.Fatal(err)
	}
	return tab, func() {
		tb.Helper()
		if _, err := chromedp.Run(tab, chromedp.Evaluate[bool](`(console.log("end"), true)`)); err != nil {
			tb.Fatal(err)
		}
		for message, err := range console {
			if err != nil || message.Text != "end" {
				tb.Errorf("the console has %v, %v", message, err)
			}
			break
		}
	}
}

func start(tb testing.TB) context.Context {
	var path string
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path == "" {
			path, _ = exec.LookPath(name)
		}
	}
	if path == "" && os.Getenv("KEEL_REQUIRE_ASSETS") != "" {
		tb.Fatal("KEEL_REQUIRE_ASSETS forbids skipping, and chromium is not on PATH")
	} else if path == "" {
		tb.Skip("needs chromium on PATH")
	}
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, cancel := context.WithTimeout(tb.Context(), 3*time.Minute)
	tb.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	tb.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	tb.Cleanup(cancel)
	return ctx
}
