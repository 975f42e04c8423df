package option

import (
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestReferencesAreSpeltAndOtherTextIsLeft(t *testing.T) {
	err := fmt.Errorf("a.csv: %w", fmt.Errorf("%w: %q; use %s", Label, "--keep "+Keep.With("x"), Drop.With("a b")))
	got := Spell(err.Error()+opening, func(name Name, value string) string { return "<" + string(name) + "|" + value + ">" })
	if want := `a.csv: <label|>: "--keep \ufdd0keep x\ufdd1"; use <drop|a b>` + opening; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !errors.Is(err, Label) || errors.Is(err, Keep) {
		t.Errorf("%v is not about the label alone", err)
	}
}

func TestOnlyTheFrontEndNamesFlags(t *testing.T) {
	root, flag := os.DirFS("../../.."), regexp.MustCompile(`(^|[^-\w])--[a-z%]|^"--"$`)
	for _, folder := range []string{"internal", "stages", "study"} {
		err := fs.WalkDir(root, folder, func(path string, _ fs.DirEntry, err error) error {
			if path == "internal/cli" || path == "internal/present" {
				return fs.SkipDir
			}
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(root, path)
			var s scanner.Scanner
			file := token.NewFileSet().AddFile(path, -1, len(source))
			s.Init(file, source, nil, scanner.ScanComments)
			for at, kind, text := s.Scan(); kind != token.EOF; at, kind, text = s.Scan() {
				if flag.MatchString(text) {
					t.Errorf("%v names a flag; refer to an option.Name instead", file.Position(at))
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
