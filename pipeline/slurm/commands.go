package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const commandTimeout = time.Minute

// command runs one of Slurm's programs to its end, even after Ctrl-C: a job whose
// sbatch was cut short might reach the queue after the others were cancelled.
func command(stdin, name string, arguments ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	program := exec.CommandContext(ctx, name, arguments...)
	program.Stdin = strings.NewReader(stdin)
	shield(program)
	// These would hide jobs, or make a program wait or ask.
	program.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "SQUEUE_") || strings.HasPrefix(v, "SCANCEL_") || strings.HasPrefix(v, "SBATCH_WAIT=")
	})
	out, err := program.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return "", errors.New(strings.TrimSpace(string(exit.Stderr)))
	} else if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return string(out), nil
}

// maxArraySize returns the most tasks in one array, whose indices start at 0.
func maxArraySize() (int, error) {
	size := 1001 // Slurm's default, for a site that hides its configuration.
	config, _ := command("", "scontrol", "show", "config")
	for i, setting := range []string{`MaxArraySize\s*=\s*(\d+)`, `max_array_tasks=(\d+)`} {
		if match := regexp.MustCompile(setting).FindStringSubmatch(config); match != nil {
			if limit, _ := strconv.Atoi(match[1]); i == 0 || limit < size {
				size = limit
			}
		}
	}
	if size == 0 {
		return 0, errors.New("this cluster has job arrays turned off (MaxArraySize is 0); run without --executor slurm, inside one job")
	}
	return size, nil
}

// queued is what squeue says of a task. The zero value is one that it does not list.
type queued struct{ job, state string }

func (q queued) alive() bool {
	return !slices.Contains([]string{"", "BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL",
		"OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "SPECIAL_EXIT", "TIMEOUT"}, q.state)
}

// listQueue returns the user's array tasks, each known by its working directory.
func listQueue() (map[arrayTask]queued, error) {
	out, err := command("", "squeue", "--noheader", "--all", "--array", "--states=all", "--user="+strconv.Itoa(os.Getuid()), "--format=%F|%K|%T|%Z")
	queue := make(map[arrayTask]queued)
	for line := range strings.Lines(out) {
		if fields := strings.SplitN(strings.TrimSpace(line), "|", 4); len(fields) == 4 {
			if index, err := strconv.Atoi(fields[1]); err == nil {
				queue[arrayTask{filepath.Base(fields[3]), index}] = queued{fields[0], fields[2]}
			}
		}
	}
	return queue, err
}

// SplitOptions cuts what a user wrote for sbatch into arguments. An option's value runs
// to the next word that starts with a hyphen, and no shell sees it.
func SplitOptions(texts []string) (options []string, err error) {
	for _, text := range texts {
		for i, option := range regexp.MustCompile(`\s+-`).Split(strings.TrimSpace(text), -1) {
			if i > 0 {
				option = "-" + option
			}
			name, value := option, ""
			if at := strings.IndexAny(option, "= \t"); at >= 0 {
				name, value = option[:at], strings.Trim(option[at+1:], " \t\"'")
			}
			long := strings.HasPrefix(name, "--")
			switch {
			case len(name) < 2 || name[0] != '-':
				return nil, fmt.Errorf("%q is no option of sbatch; write one such as --partition=short", option)
			case slices.Contains([]string{"--array", "-a", "--chdir", "-D", "--wait", "-W", "--wrap", "--test-only", "--clusters", "-M"}, name),
				!long && strings.ContainsAny(name[1:2], "aDWM"):
				return nil, fmt.Errorf("%s would keep whichnorm from following its jobs; leave it out", name)
			case value == "" || !long && len(name) > 2:
				options = append(options, option)
			case long:
				options = append(options, name+"="+value)
			default:
				options = append(options, name, value)
			}
		}
	}
	return options, nil
}

// sbatch submits the array in a folder. The user's options come last, and so win.
func (e *Executor) sbatch(array string, tasks int, memory int64) error {
	arguments := []string{"--parsable", "--job-name=whichnorm", "--chdir=" + array, "--output=/dev/null", fmt.Sprintf("--array=0-%d", tasks-1)}
	// sbatch refuses two kinds of request for memory.
	if !slices.ContainsFunc(e.Options, func(o string) bool { return strings.HasPrefix(o, "--mem") && !strings.HasPrefix(o, "--mem-bind") }) {
		arguments = append(arguments, fmt.Sprintf("--mem=%dM", memory>>20))
	}
	// The shell opens the log, since Slurm would expand any % in the folder's path.
	script := fmt.Sprintf(`#!/bin/sh
exec %s worker --jobs "${SLURM_CPUS_PER_TASK:-1}" %[2]s "$SLURM_ARRAY_TASK_ID" >%[2]s/"$SLURM_ARRAY_TASK_ID.log" 2>&1
`, shellQuote(e.Program), shellQuote(array))
	_, err := command(script, "sbatch", append(arguments, e.Options...)...)
	return err
}

func shellQuote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
