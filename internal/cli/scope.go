package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"whichnorm/internal/cache/store"
	"whichnorm/pipeline"
	"whichnorm/study"
)

// scopeFlags returns those that make a command answer another question, or ask it of
// other data. Any other flag gives a new run of the same study.
func scopeFlags(verb string) []string {
	if verb == "rank" {
		return []string{"--dataset", "--method", "--score", "--sheet"}
	}
	return []string{"--group", "--label", "--labels", "--predict", "--query", "--sheet", "--target", "--time", "--unknown"}
}

// scope returns what a study's name leaves out: see store.Study. A file is known by its
// place, so that an edited one stays the same study, and a pipe by what came through it.
func (a *app) scope(call store.Call, graph *pipeline.Graph) (string, error) {
	verb, input := a.command.Name(), a.command.Flags().Arg(0)
	if verb == "fetch" || verb == "run" && (input == "" || slices.Contains(study.Builtin(), input)) {
		return "built in", nil
	}
	var options []string
	piped := isStream(input)
	for i, argument := range call.Arguments {
		flag, value, joined := strings.Cut(argument, "=")
		if !joined && i+1 < len(call.Arguments) {
			value = call.Arguments[i+1]
		}
		if slices.Contains(scopeFlags(verb), flag) {
			options, piped = append(options, flag+" "+value), piped || isStream(value)
		}
	}
	slices.Sort(options)

	parts := []string{"in " + call.Folder + "/"}
	if piped {
		digest, err := graph.InputDigest()
		if err != nil {
			return "", err
		}
		parts[0] = fmt.Sprintf("input %.12s", digest)
	} else if filepath.IsAbs(input) {
		parts[0] = "in /"
	}
	if verb == "run" {
		parts = append(parts, filepath.ToSlash(filepath.Clean(input)))
	}
	return strings.Join(append(parts, options...), ", "), nil
}
