package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"whichnorm/internal/sys/sharedtest"
)

// TestRealSlurm runs itself again beside a private cluster.
func TestRealSlurm(t *testing.T) {
	const inside = "WHICHNORM_TEST_CLUSTER"
	if os.Getenv(inside) == "" {
		script := sharedtest.Path(t, "slurm-loopback.sh")
		command := exec.CommandContext(t.Context(), "bash", script, os.Args[0], "-test.run=^TestRealSlurm$", "-test.timeout=5m")
		command.Env = append(os.Environ(), inside+"=1")
		out, err := command.CombinedOutput()
		if command.ProcessState.ExitCode() == 125 {
			sharedtest.Missing(t, "a Slurm cluster ("+strings.TrimSpace(string(out))+")")
		} else if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	tr := newTrial(t)
	slurm := func(program string, args ...string) []string {
		out, err := exec.Command(program, args...).Output()
		tr.check(err)
		return strings.Fields(string(out))
	}
	queue := func() []string { return slurm("squeue", "--noheader", "--array", "--format=%i") }
	await := func(what string, happened func() bool) {
		for deadline := time.Now().Add(30 * time.Second); !happened(); time.Sleep(50 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("waited in vain for %s", what)
			}
		}
	}
	// Jobs that are held stay in the queue for as long as the test needs.
	run := []string{"run", "trial.toml", "--db=it's 100%j.db", "--executor=slurm", "--shard-time=1ms"}
	held := append(run, "--sbatch=--hold --comment 'two words'")

	interrupted, out := tr.start("whichnorm", held...)
	await("jobs", func() bool { return len(queue()) > 0 })
	interrupted.Process.Signal(os.Interrupt)
	if interrupted.Wait(); len(queue()) > 0 || !strings.Contains(out.String(), "interrupted") {
		t.Fatalf("after Ctrl-C the queue has %q:\n%s", queue(), out)
	}

	killed, _ := tr.start("whichnorm", held...)
	await("jobs", func() bool { return len(queue()) > 2 })
	if comment := slurm("squeue", "--noheader", "--format=%k"); comment[1] != "words" {
		t.Errorf("the jobs' comment is %q", comment)
	}
	killed.Process.Kill()
	killed.Wait()

	left := queue()
	resumed, out := tr.start("whichnorm", run...)
	await("the new coordinator", func() bool { return tr.query("it's 100%j.db", `SELECT count(*) FROM runs`) == "3" })
	slurm("scancel", left[0])
	for _, task := range queue() {
		exec.Command("scontrol", "release", task).Run() // A new job may have ended already.
	}
	if err := resumed.Wait(); err != nil || !regexp.MustCompile(` [1-9]\d* adopted, 1 retried`).Match(out.Bytes()) {
		t.Fatalf("%v:\n%s", err, out)
	}
	tr.wantWhole("it's 100%j.db")
	if remains, _ := filepath.Glob(tr.path("*.slurm")); len(remains) > 0 {
		t.Errorf("%q remains", remains)
	}
}
