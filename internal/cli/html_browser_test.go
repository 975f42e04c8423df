package cli

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"whichnorm/internal/sys/sharedtest"
)

// A browser is one headless tab that notes what no page may do.
type browser struct {
	ctx    context.Context
	mutex  sync.Mutex
	faults []string
}

func newBrowser(t *testing.T) *browser {
	path, err := exec.LookPath("chromium")
	if err != nil {
		sharedtest.Missing(t, "chromium")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stopClock := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(stopClock)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(closeBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	b := &browser{ctx: ctx}
	must(t, chromedp.Listen(ctx, b.watch))
	return b
}

func (b *browser) watch(event any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if event.Type != network.ResourceTypeDocument && !strings.HasPrefix(event.Request.URL, "data:") {
			b.faults = append(b.faults, "a request for "+event.Request.URL)
		}
	case *cdplog.EventEntryAdded:
		b.faults = append(b.faults, "in the console: "+event.Entry.Text)
	case *runtime.EventConsoleAPICalled, *runtime.EventExceptionThrown:
		b.faults = append(b.faults, "a script ran")
	}
}

// The widths of a desktop, a small phone, and A4 less its margins.
var screens = []struct {
	width int64
	media string
}{{1280, "screen"}, {360, "screen"}, {688, "print"}}

// layoutFaults runs with every SQL box open.
const layoutFaults = `(() => {
	const all = selector => [...document.querySelectorAll(selector)], root = document.documentElement, faults = [];
	all('details').forEach(box => box.open = true);
	if (root.scrollWidth > root.clientWidth) faults.push('it scrolls sideways, to ' + root.scrollWidth);
	all('script, iframe, object, embed, img').forEach(e => faults.push('a ' + e.tagName + ' element'));
	all('a').filter(a => !document.getElementById(a.getAttribute('href').slice(1))).forEach(a => faults.push('a link to ' + a.href));
	all('figure').filter(f => !f.querySelector('details pre')).forEach(f => faults.push('no SQL for ' + f.innerText));
	// A label has 10 px on a screen, and 7 pt on paper.
	const least = matchMedia('print').matches ? 7 * 96 / 72 : 10;
	const smallest = Math.min(...all('svg text').map(e => parseFloat(getComputedStyle(e).fontSize) * e.ownerSVGElement.getScreenCTM().a));
	if (smallest < least) faults.push('a label of ' + smallest.toFixed(1) + ' px');
	return faults;
})()`

// open shows a file on each screen, and returns its faults and its text.
func (b *browser) open(t *testing.T, path string) (faults []string, text string) {
	must(t, chromedp.Do(b.ctx, chromedp.Navigate((&url.URL{Scheme: "file", Path: path}).String())))
	for _, screen := range screens {
		must(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(screen.width, 800)))
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: screen.media})
		must(t, err)
		found, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string](layoutFaults))
		must(t, err)
		for _, fault := range found {
			faults = append(faults, fmt.Sprintf("%d px, %s: %s", screen.width, screen.media, fault))
		}
	}
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.body.textContent`))
	must(t, err)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	faults, b.faults = slices.Concat(b.faults, faults), nil
	return faults, text
}

// check fails the test on any fault of a page, and returns its text.
func (b *browser) check(t *testing.T, path string) string {
	faults, text := b.open(t, path)
	for _, fault := range faults {
		t.Errorf("%s: %s", filepath.Base(path), fault)
	}
	return text
}

// checkThatFaultsShow keeps a silent browser from passing every page.
func (b *browser) checkThatFaultsShow(t *testing.T) {
	path := filepath.Join(t.TempDir(), "faulty.html")
	must(t, os.WriteFile(path, []byte(`<!DOCTYPE html><div style="width:500px">x</div><svg><text font-size="6">x</text></svg><img src="absent.png"><script>console.error(1)</script>`), 0o666))
	faults, _ := b.open(t, path)
	for _, want := range []string{"a request for", "in the console", "a script ran", "print: a label of 6.0 px", "360 px, screen: it scrolls sideways"} {
		if !strings.Contains(strings.Join(faults, "\n"), want) {
			t.Errorf("the browser missed %q, and found %q", want, faults)
		}
	}
}
