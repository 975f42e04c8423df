package term

import (
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"whichnorm/internal/sys/sharedtest"
)

// The generators encode NEON's instructions themselves, and spell each in a comment.
func TestNEONWordsAreWhatBinutilsAssembles(t *testing.T) {
	const binutils = "aarch64-linux-gnu-"
	if _, err := exec.LookPath(binutils + "as"); err != nil {
		sharedtest.Missing(t, binutils+"as")
	}
	for _, pkg := range []string{"tile", "metric"} {
		kernels, err := os.ReadFile(filepath.Join("..", pkg, "generated_arm64.s"))
		if err != nil {
			t.Fatal(err)
		}
		words := regexp.MustCompile(`WORD +\$(\w+)(?: // (.*))?`).FindAllStringSubmatch(string(kernels), -1)
		var source strings.Builder
		for _, word := range words {
			fmt.Fprintln(&source, word[2])
		}
		object := filepath.Join(t.TempDir(), "words")
		assemble := exec.Command(binutils+"as", "-march=armv8-a", "-o", object) // What every arm64 processor has.
		assemble.Stdin = strings.NewReader(source.String())
		for _, command := range []*exec.Cmd{assemble, exec.Command(binutils+"objcopy", "-O", "binary", object)} {
			if output, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%v: %v\n%s", command, err, output)
			}
		}
		code, err := os.ReadFile(object)
		if err != nil || len(words) == 0 || len(code) != 4*len(words) {
			t.Fatalf("%s has %d words, and binutils gives %d bytes (%v)", pkg, len(words), len(code), err)
		}
		for i, word := range words {
			if want := fmt.Sprintf("0x%08x", binary.LittleEndian.Uint32(code[4*i:])); word[1] != want {
				t.Fatalf("%s is %s, want %s", word[2], word[1], want)
			}
		}
	}
}
