// Command keelglsl runs glslc for Vulkan, with the includes of package shaders on its path.
// All its arguments go to glslc.
//
//	keelglsl -O outline.comp -o outline.comp.spv
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/keel/keel/shaders"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: keelglsl [GLSLC FLAGS] SHADER.comp -o SHADER.comp.spv")
		os.Exit(2)
	}
	if err := compile(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "keelglsl:", err)
		os.Exit(1)
	}
}

func compile(arguments []string) (err error) {
	glslc, err := exec.LookPath("glslc")
	if err != nil {
		return fmt.Errorf("%w; install the package glslc, or the Vulkan SDK", err)
	}
	includes, err := os.MkdirTemp("", "keelglsl")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(includes)) }()
	if err := os.CopyFS(includes, shaders.Includes()); err != nil {
		return err
	}
	command := exec.Command(glslc, append([]string{"--target-env=vulkan1.2", "-I", includes}, arguments...)...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("glslc: %w", err)
	}
	return nil
}
