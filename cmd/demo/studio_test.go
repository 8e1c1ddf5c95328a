package main

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/keel/keel/internal/test/browsertest"
	"github.com/keel/keel/internal/test/slow"
)

const (
	markupName = `<img src=x onerror=console.log(1)>`
	litStage   = "# My stage.\r\nbase = 'triangle.gltf'\r\nsettings = {gi = false, shadow-size = 128, exposure = -1}\r\n\r\n" +
		"[sun] # Low.\r\ndirection = [0, -1, -1]\r\n\r\n[environment]\r\ncolor = [0.2, 0.2, 0.3]\r\n\r\n" +
		"[[camera]]\r\nname = '" + markupName + "'\r\neye = [0, 0, 2]\r\ntarget = [0, 0, 0]\r\n"
)

// runningStudio is the program, and the lines of both its outputs.
type runningStudio struct {
	*exec.Cmd
	lines   *bufio.Scanner
	address string
}

func startStudio(t *testing.T, stage string) runningStudio {
	demo := exec.CommandContext(t.Context(), "demo", "studio", stage, "--no-browser", "--size", "48x32")
	out, err := demo.StdoutPipe()
	if demo.Stderr = demo.Stdout; err != nil || demo.Start() != nil {
		t.Fatal("cannot start the studio: ", err)
	}
	t.Cleanup(func() { _ = demo.Wait() }) // It has been killed.
	s := runningStudio{Cmd: demo, lines: bufio.NewScanner(out)}
	s.address = s.await(t, "http://127.0.0.1:")
	return s
}

func (s runningStudio) await(t *testing.T, start string) (line string) {
	t.Helper()
	for !strings.HasPrefix(line, start) {
		if !s.lines.Scan() {
			t.Fatalf("the studio has ended with %q, and not said %q", line, start)
		}
		line = s.lines.Text()
	}
	return line
}

// settledPicture returns what the page shows on one side of its view.
func settledPicture(page *browsertest.Page, side string) image.Image {
	page.Await(`$("#progress.settled")`)
	file, _ := base64.StdEncoding.DecodeString(page.Text(`$(".pane:` + side + ` canvas").toDataURL().split(",")[1]`))
	m, _ := png.Decode(bytes.NewReader(file))
	return m
}

// codesApart is the RMS difference.
func codesApart(a, b image.Image) (sum float64) {
	size := a.Bounds().Size()
	for i := range size.X * size.Y {
		r0, g0, b0, _ := a.At(i%size.X, i/size.X).RGBA()
		r1, g1, b1, _ := b.At(i%size.X, i/size.X).RGBA()
		for _, d := range [...]int{int(r0) - int(r1), int(g0) - int(g1), int(b0) - int(b1)} {
			sum += float64(d * d)
		}
	}
	return math.Sqrt(sum/float64(3*size.X*size.Y)) / 257
}

func TestTheStudioInABrowser(t *testing.T) {
	slow.Test(t)
	folder := t.TempDir()
	stage, rendered := filepath.Join(folder, "my.toml"), filepath.Join(folder, "my.png")
	write := func(text string) {
		if err := os.WriteFile(stage, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.CopyFS(folder, os.DirFS("testdata/files")); err != nil {
		t.Fatal(err)
	}
	write(litStage)
	studio := startStudio(t, stage)
	page := browsertest.Visit(t, studio.address, 1280, 720)
	const left, right = "first-child", "nth-child(2)"
	first := settledPicture(page, left)
	last := first
	// The same picture differs in the noise of TAA.
	compare := func(what string, to image.Image, same bool) {
		t.Helper()
		last = settledPicture(page, left)
		if apart := codesApart(last, to); same && apart > 2 || !same && apart < 5 {
			t.Errorf("%s: the picture is %.2f codes from the other", what, apart)
		}
	}
	press := func(keys string, with ...chromedp.Modifier) {
		page.Do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(with...)))
	}
	enter := func(field, text string) {
		page.Await(`(box => (box?.focus(), box?.select(), box))($("#field-` + field + ` ~ .amount input"))`)
		press(text + kb.Enter)
	}
	page.Await(`$("[data-item='camera/0'] span").textContent == '` + markupName + `' && !$("img")`)
	page.Await(`[document.documentElement, $("header"), $("#display"), $("#panel")].every(e => e.scrollWidth <= e.clientWidth) && $("#scopes").getBoundingClientRect().bottom <= 720`)

	// All is done by the keyboard.
	page.Do(chromedp.Focus("#field-elevation"))
	press(kb.PageDown + kb.PageDown + kb.PageDown)
	compare("the sun is moved", last, false)
	press("z", kb.ModifierCtrl)
	compare("that is undone", first, true)
	enter("azimuth", "250")
	compare("the sun is turned", last, false)
	press("v" + kb.Enter)
	enter("metallic", "1")
	press("t") // The grade's panel shows no outline.
	compare("the material is changed", last, false)
	enter("temperature", "3000")
	compare("it is graded", last, false)
	graded := last
	enter("contrast", "2")
	compare("it is graded more", last, false)
	press("z", kb.ModifierCtrl)
	compare("that is undone", graded, true)

	page.Do(chromedp.Focus("[name=against]"))
	press(kb.ArrowDown)
	page.Await(`$(".pane + .pane .tag").textContent.startsWith("HDR")`)
	page.Do(chromedp.MouseEvent(chromedp.MouseMoved, 600, 300))
	// Below paper white, both signals stand for the same light.
	page.Await(`(([, ldr, , hdr]) => ldr > 1 && Math.abs(hdr / ldr - 1) < 0.1)([...$(".readout").querySelectorAll("b")].map(b => b.textContent))`)
	press(kb.ArrowDown)
	page.Await(`$(".pane + .pane .tag").textContent == "Kept look"`)
	if apart := codesApart(settledPicture(page, right), first); apart > 2 {
		t.Errorf("the kept look is %.2f codes from the first picture", apart)
	}
	press(kb.ArrowDown)
	page.Await(`/^Path tracer · \d\d+ samples/.test($(".pane + .pane .tag").textContent)`)
	if traced := settledPicture(page, right); codesApart(traced, graded) > codesApart(traced, first)/2 {
		t.Errorf("the path tracer's picture is %.2f codes from the live one", codesApart(traced, graded))
	}
	press(kb.Home)
	page.Do(chromedp.Focus("#view"))

	const asksFirst = `!dispatchEvent(new Event("beforeunload", {cancelable: true}))`
	write(litStage + "[[light")
	page.Await(`$("#problem").textContent.includes("my.toml:15") && ` + asksFirst)
	press("s", kb.ModifierCtrl)
	page.Await(`$("#message").textContent.includes("not overwritten") && $("#download").checkVisibility()`)
	compare("the file is broken", graded, true)
	write(litStage + "# Mended.\r\n")
	page.Await(`$("#problem").hidden`)
	compare("the file is mended", graded, true)
	press("p ")
	compare("the exposure is automatic", last, false)
	press(" ")
	compare("it is held where it was", last, true)
	press("v" + kb.ArrowLeft + kb.ArrowLeft + kb.ArrowLeft)
	compare("the view is turned", last, false)
	press("s", kb.ModifierCtrl)
	page.Await(`$("#unsaved").hidden && $("#message code") && !` + asksFirst)
	saved := last
	enter("contrast", "0.5")
	page.Await(asksFirst)
	page.CheckConsole()
	for _, answer := range []string{"There are unsaved edits", "the last edits were not saved"} {
		if err := studio.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
		studio.await(t, answer)
	}
	page.Await(`$("#stopped").checkVisibility() && $("#download").checkVisibility()`)

	if text, _ := os.ReadFile(stage); !bytes.HasPrefix(text, []byte("# My stage.\r\nbase = 'triangle.gltf'\r\n")) || !bytes.Contains(text, []byte("# Mended.\r\n")) {
		t.Errorf("it has saved:\n%s", text)
	}
	page = browsertest.Visit(t, startStudio(t, stage).address, 1280, 720)
	compare("it is restarted", saved, true)
	if out, err := exec.Command("demo", "render", stage, "--size", "48x32", "--out", rendered).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	file, _ := os.ReadFile(rendered)
	if m, err := png.Decode(bytes.NewReader(file)); err != nil || codesApart(m, last) > 0 {
		t.Errorf("demo render draws another picture, %.2f codes away: %v", codesApart(m, last), err)
	}
}
