package cli

import (
	"maps"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"whichnorm/internal/present/render"
	"whichnorm/pipeline"
)

// Work that ends within one tick draws nothing.
const progressTick = 300 * time.Millisecond

// progress draws a bar for the run and one for each long task. Tasks only leave
// their figures here, so reporting costs them no drawing.
type progress struct {
	mutex    sync.Mutex
	finished int64
	running  map[*pipeline.Node]taskProgress
}

type taskProgress struct {
	done, total int64
	start       time.Time
}

func (p *progress) update(node *pipeline.Node, done, total int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	state, ok := p.running[node]
	if !ok {
		state.start = time.Now()
	}
	state.done, state.total = done, total
	p.running[node] = state
}

func (p *progress) finish(node *pipeline.Node) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.finished++
	delete(p.running, node)
}

func (p *progress) snapshot() (finished int64, running map[*pipeline.Node]taskProgress) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.finished, maps.Clone(p.running)
}

// draw shows the bars until stop is closed, and then erases them.
func (p *progress) draw(study string, tasks int, stop <-chan struct{}) {
	ticks := time.Tick(progressTick)
	select {
	case <-stop:
		return
	case <-ticks:
	}
	screen := mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(30))
	defer screen.Wait()
	overall := addBar(screen, study, decor.CountersNoUnit("%d of %d tasks"))
	defer overall.Abort(true)
	overall.SetTotal(int64(tasks), false)
	bars := make(map[*pipeline.Node]*mpb.Bar)
	for {
		finished, running := p.snapshot()
		overall.SetCurrent(finished)
		for node, state := range running {
			if bars[node] == nil && time.Since(state.start) > progressTick {
				bars[node] = addBar(screen, node.String(), decor.Percentage(), decor.Name(", time left "),
					decor.NewAverageETA(decor.ET_STYLE_GO, state.start, nil))
				defer bars[node].Abort(true)
			}
		}
		for node, bar := range bars {
			if state, ok := running[node]; ok {
				bar.SetTotal(state.total, false)
				bar.SetCurrent(state.done)
			} else {
				bar.Abort(true)
				delete(bars, node)
			}
		}
		select {
		case <-stop:
			return
		case <-ticks:
		}
	}
}

// addBar adds a bar that stays until it is aborted, even when it is full.
func addBar(screen *mpb.Progress, name string, figures ...decor.Decorator) *mpb.Bar {
	return screen.AddBar(0, mpb.PrependDecorators(decor.Name(render.Printable(name), decor.WCSyncWidthR)), mpb.AppendDecorators(figures...))
}
