package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/ingest/intake"
	"whichnorm/pipeline"
)

const replayAnnotation = "replayable"

// replayable marks a command that builds a graph and changes nothing until it passes
// that to execute. A database may come from anyone, so no other is replayed from one.
func replayable(command *cobra.Command) *cobra.Command {
	command.Annotations = map[string]string{replayAnnotation: "yes"}
	return command
}

// unrecorded are the flags, each with a value, that cannot change a graph. Some may
// hold a password or an account.
var unrecorded = []string{"--db", "--mirror", "--executor", "--sbatch", "--shared", "--shard-time", "--jobs", "--memory", "--log-level", "--log-format"}

// call returns what a run records of its command line.
func (a *app) call(s *store.Store) (call store.Call) {
	for i := 0; i < len(a.arguments); i++ {
		if name, _, joined := strings.Cut(a.arguments[i], "="); !slices.Contains(unrecorded, name) {
			call.Arguments = append(call.Arguments, a.arguments[i])
		} else if !joined {
			i++
		}
	}
	if a.command != nil {
		a.command.Flags().Visit(func(flag *pflag.Flag) {
			if kind, _ := pflag.UnquoteUsage(flag); a.command.InheritedFlags().Lookup(flag.Name) == nil && kind != "FILE" && flag.Name != "unknown" {
				call.Choices = append(call.Choices, strings.TrimSpace("--"+flag.Name+" "+typedValue(a.arguments, flag)))
			}
		})
	}
	// Where the folder is unknown, a replay looks for the files beside the database.
	here, _ := os.Getwd()
	here, _ = filepath.EvalSymlinks(here)
	relative, _ := filepath.Rel(filepath.Dir(s.Path()), here) // Empty on another drive.
	call.Folder = filepath.ToSlash(cmp.Or(relative, here))
	return call
}

// typedValue returns a flag's values as the user wrote them, and nothing for a bare switch.
func typedValue(arguments []string, flag *pflag.Flag) string {
	var values []string
	for i, argument := range arguments {
		if value, joined := strings.CutPrefix(argument, "--"+flag.Name+"="); joined {
			values = append(values, value)
		} else if argument == "--"+flag.Name && flag.NoOptDefVal == "" && i+1 < len(arguments) {
			values = append(values, arguments[i+1])
		}
	}
	return strings.Join(values, ",")
}

var errIntercepted = errors.New("the graph was not run")

// replay builds a run's graph again from its command line. It reads the user's files
// as they are now, and writes nothing.
func (a *app) replay(ctx context.Context, s *store.Store, run store.Run) (graph *pipeline.Graph, err error) {
	var call store.Call
	if json.Unmarshal([]byte(run.Call), &call) != nil || len(call.Arguments) == 0 {
		return nil, errors.New("its command line is not recorded")
	}
	again := newApp()
	again.stdout = io.Discard
	again.intercept = func(built *pipeline.Graph) error { graph = built; return errIntercepted }
	root := again.root()
	if command, _, err := root.Find(call.Arguments); err != nil || command.Annotations[replayAnnotation] == "" {
		return nil, errors.New("its command cannot be replayed")
	}
	if slices.ContainsFunc(call.Arguments, isStream) {
		return nil, errors.New("it read a pipe or standard input")
	}
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(call.Folder) {
		call.Folder = filepath.Join(filepath.Dir(s.Path()), call.Folder)
	}
	// A built-in study needs no folder, and any other says which file it misses.
	if os.Chdir(call.Folder) == nil {
		defer os.Chdir(here)
	}
	root.SetArgs(slices.Concat([]string{"--log-level=error", "--mirror=" + a.mirror}, call.Arguments))
	root.SetOut(io.Discard)
	if err = root.ExecuteContext(ctx); graph == nil {
		return nil, cmp.Or(err, errors.New("its command builds no graph"))
	}
	return graph, nil
}

func isStream(argument string) bool {
	path := argument[strings.IndexByte(argument, '=')+1:]
	if info, err := os.Stat(path); err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		return true
	}
	return path == intake.Stdin || path == "/dev/stdin" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}
