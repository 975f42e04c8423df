package cli

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"whichnorm/internal/sys/sharedtest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"whichnorm": Main})
}

// TestScripts runs each file of testdata/script against the real program. Beside
// testscript's own commands, a script has:
//
//	exits N PROGRAM ARG...   like exec, but the exit status must be N
//	shared                   sets $SHARED to the reference material, or skips
//	needs PROGRAM            skips where the program is absent
//
// Under CI=true a skip is a failure. $ROOT is the checkout. If WHICHNORM_TEST_BIN
// names a folder, the scripts run the whichnorm there, such as an emulated one.
func TestScripts(t *testing.T) {
	root := sharedtest.Root(t)
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			if bin := os.Getenv("WHICHNORM_TEST_BIN"); bin != "" {
				env.Setenv("PATH", bin+string(filepath.ListSeparator)+env.Getenv("PATH"))
			}
			env.Values[testKey{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits,
			"shared": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Setenv("SHARED", sharedtest.Path(testOf(ts)))
			},
			"needs": func(ts *testscript.TestScript, _ bool, args []string) {
				if _, err := exec.LookPath(args[0]); err != nil {
					sharedtest.Missing(testOf(ts), args[0])
				}
			},
		},
	})
}

type testKey struct{}

func testOf(ts *testscript.TestScript) testing.TB { return ts.Value(testKey{}).(testing.TB) }

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits N PROGRAM ARG...")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", status, args[0])
	}
}

func TestEveryCommandHasHelpAndAnExample(t *testing.T) {
	for _, command := range newApp().root().Commands() {
		if command.Short == "" || !strings.Contains(command.Example, "whichnorm "+command.Name()) {
			t.Errorf("%s lacks a summary or an example", command.Name())
		}
	}
}
