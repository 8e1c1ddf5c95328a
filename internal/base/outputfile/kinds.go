package outputfile

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A Kind is a sort of file that a command writes.
type Kind struct {
	name string
	// extension is empty if files of other kinds share it, as with .json.
	extension string
	// start matches the first bytes of what Keel writes.
	start *regexp.Regexp
}

// The kinds of the demo's outputs.
var (
	PNG            = Kind{"a PNG image", ".png", regexp.MustCompile(`^.PNG\r\n`)}
	JPEG           = Kind{"a JPEG with a gain map", "", regexp.MustCompile(`(?s)^.{6}JFIF\x00.*<x:xmpmeta xmlns:x="adobe:ns:meta/">\n.* hdrgm:Version=`)}
	EXR            = Kind{"an OpenEXR image", ".exr", regexp.MustCompile(`^v/1\x01`)}
	MP4            = Kind{"an MP4 video", ".mp4", regexp.MustCompile(`^(?s:.{4})ftypisom`)}
	SVG            = Kind{"an SVG drawing", ".svg", regexp.MustCompile(`^<svg `)}
	Stats          = Kind{"a frame's statistics", "", regexp.MustCompile(`^\{\s*"frame":\s*\d+,\s*"device":`)}
	Trace          = Kind{"a trace", "", regexp.MustCompile(`^\[\s*\{\s*"ph":`)}
	ComparisonPage = Kind{"a comparison page", "", regexp.MustCompile(`<title>HDR beside LDR · `)}

	reportJSON     = Kind{"a benchmark's report", "", regexp.MustCompile(`^\{\s*"format":\s*\d+,\s*"date":`)}
	reportCSV      = Kind{"a benchmark's table of frames", "", regexp.MustCompile(`^frame,gpu_ms,cpu_ms,`)}
	reportPage     = Kind{"a benchmark's page", "", regexp.MustCompile(`(?s)<title>.* · .* · Keel</title>`)}
	reportMarkdown = Kind{"a benchmark's summary", "", regexp.MustCompile(`^<!-- Keel benchmark -->`)}
	diffPage       = Kind{"the page of a comparison of reports", "", regexp.MustCompile(`(?s)<title>.* · .* · Keel comparison</title>`)}
	diffMarkdown   = Kind{"the summary of a comparison of reports", "", regexp.MustCompile(`^<!-- Keel comparison -->`)}
)

// Report returns the files that a benchmark writes into a folder.
func Report(folder string) []Output {
	return []Output{
		{filepath.Join(folder, "report.json"), reportJSON},
		{filepath.Join(folder, "frames.csv"), reportCSV},
		{filepath.Join(folder, "report.html"), reportPage},
		{filepath.Join(folder, "report.md"), reportMarkdown},
	}
}

// Diff returns the files that a comparison of two reports writes into a folder.
func Diff(folder string) []Output {
	return []Output{{filepath.Join(folder, "report.html"), diffPage}, {filepath.Join(folder, "report.md"), diffMarkdown}}
}

// includes reports whether a regular file is of this kind. Its path must not be a symbolic link.
func (k Kind) includes(path string) (bool, error) {
	if k.extension != "" && strings.EqualFold(filepath.Ext(path), k.extension) {
		return true, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }()
	start, err := io.ReadAll(io.LimitReader(file, 1<<14))
	return k.start.Match(start), err
}
