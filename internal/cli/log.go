package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/term"

	"whichnorm/internal/present/render"
	"whichnorm/pipeline"
)

func stderrIsTerminal() bool { return term.IsTerminal(int(os.Stderr.Fd())) }

// standardOutput keeps every format exact, unless a terminal would act on its bytes.
func standardOutput() io.Writer {
	if term.IsTerminal(int(os.Stdout.Fd())) {
		return render.Defused(os.Stdout)
	}
	return os.Stdout
}

func (a *app) logsJSON() bool { return a.logFormat == "json" }

func (a *app) startLog() error {
	logger, usual := zerolog.New(os.Stderr), "info"
	if a.logFormat == "text" {
		logger, usual = zerolog.New(zerolog.ConsoleWriter{Out: os.Stderr, NoColor: !stderrIsTerminal(), TimeFormat: time.TimeOnly}), "warn"
	} else if !a.logsJSON() {
		return usageErrorf("--log-format %s: use text or json", a.logFormat)
	}
	level, err := zerolog.ParseLevel(cmp.Or(a.logLevel, usual))
	if err != nil {
		return usageErrorf("--log-level %s: use debug, info, warn or error", a.logLevel)
	}
	a.log = logger.Level(level).With().Timestamp().Logger()
	return nil
}

// notef tells the user something on standard error, unless only errors are wanted.
func (a *app) notef(format string, args ...any) {
	if note := a.spell(fmt.Sprintf(format, args...)); a.logsJSON() {
		a.log.Warn().Msg(note)
	} else if a.log.GetLevel() <= zerolog.WarnLevel {
		fmt.Fprintln(render.Defused(os.Stderr), note)
	}
}

func (a *app) note(lines ...string) {
	for _, line := range lines {
		a.notef("%s", line)
	}
}

func (a *app) reportError(err error) {
	if message := a.spell(err.Error()); a.logsJSON() && a.started {
		a.log.WithLevel(zerolog.FatalLevel).Msg(message)
	} else {
		fmt.Fprintln(render.Defused(os.Stderr), "whichnorm:", message)
	}
}

// logTask logs failures at the level of other tasks, since the run's own error
// reports them.
func (a *app) logTask(study string, event pipeline.Event) {
	entry := a.log.Info().Str("study", study).Str("stage", event.Node.Stage()).Str("name", event.Node.Name()).
		Bool("cached", event.Reason == "" && event.Err == nil).Float64("seconds", event.Seconds).
		Str("reason", event.Reason)
	if event.Err != nil {
		entry.Str(zerolog.ErrorFieldName, a.spell(event.Err.Error()))
	}
	entry.Msg("task")
}
