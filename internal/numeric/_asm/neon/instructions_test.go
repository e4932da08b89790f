package main

import (
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"
)

func TestEveryWordDisassemblesToItsComment(t *testing.T) {
	words := regexp.MustCompile(`WORD \$(\S+) // (.*)`)
	for _, p := range packages {
		assembly, _ := generate(filepath.Base(p.folder), p.kernels)
		lines := words.FindAllStringSubmatch(assembly, -1)
		if len(lines) == 0 {
			t.Errorf("%s: found no words", p.folder)
		}
		for _, line := range lines {
			code, err := strconv.ParseUint(line[1], 0, 32)
			if err != nil {
				t.Fatal(err)
			}
			decoded, err := arm64asm.Decode([]byte{byte(code), byte(code >> 8), byte(code >> 16), byte(code >> 24)})
			if err != nil {
				t.Errorf("%s: %s: %v", p.folder, line[0], err)
			} else if got := arm64asm.GNUSyntax(decoded); got != line[2] {
				t.Errorf("%s: %s is really %s", p.folder, line[0], got)
			}
		}
	}
}
