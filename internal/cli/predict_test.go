package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestASavedModelPredictsAsCompareDoes(t *testing.T) {
	const classes, numbers, one = "--label target --drop fold,y ", "--target y --drop fold,target ", "--p 1 --k 4 --scaling "
	for _, flags := range []string{
		classes + "--score macro_f1 --learn discriminant", numbers + "--learn matrix", numbers + "--learn weights --missing ? --missing NA",
		numbers + one + "rank --votes triangular", classes + one + "none --reduce pca:2", classes + one + "zscore --reduce factors:2", classes + one + "mixed --reduce forward:2",
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			splitByFold(t, folder, awkwardTable(), ';')
			run := func(arguments string) (string, string) {
				var messages strings.Builder
				command := exec.Command("whichnorm", strings.Fields(arguments+" --format json")...)
				command.Dir, command.Stderr = folder, &messages
				output, err := command.Output()
				if err != nil {
					t.Fatalf("%s: %v: %s", arguments, err, &messages)
				}
				return string(output), messages.String()[strings.LastIndex(messages.String(), "New rows"):]
			}
			want, wantScores := run("compare known.csv --predict new.csv --save-model m --db " + filepath.Join(t.TempDir(), "db ") + flags)
			os.Remove(filepath.Join(folder, "known.csv"))
			if got, scores := run("predict m new.csv"); got != want || scores != wantScores {
				t.Errorf("got %.400s%s, want %.400s%s", got, scores, want, wantScores)
			}
			if files, _ := os.ReadDir(folder); len(files) != 2 {
				t.Errorf("the folder holds %v", files)
			}
			if data, _ := os.ReadFile(filepath.Join(folder, "m")); strings.Contains(string(data), "r101") {
				t.Error("the model holds an ID")
			}
			if info, _ := os.Stat(filepath.Join(folder, "m")); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
				t.Errorf("the model has the mode %v", info.Mode())
			}
		})
	}
}
