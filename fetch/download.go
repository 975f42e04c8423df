package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"whichnorm/internal/sys/limits"
)

const (
	retries     = 3
	longestWait = 30 * time.Second // Between tries, whatever Retry-After asks for.
)

// Tests shorten these.
var (
	firstWait = 500 * time.Millisecond // It doubles with each retry.
	patience  = time.Minute            // With a server that sends nothing.
)

var errTooLarge = fmt.Errorf("the file is past the limit of %d MiB", limits.DownloadBytes>>20)

func (c Client) mirrorIsFolder() bool {
	return c.Mirror != "" && !strings.HasPrefix(c.Mirror, "http://") && !strings.HasPrefix(c.Mirror, "https://")
}

// location returns the URL or the path from which u is read.
func (c Client) location(u *url.URL) string {
	switch {
	case c.Mirror == "":
		return u.String()
	case c.mirrorIsFolder():
		return filepath.Join(strings.TrimPrefix(c.Mirror, "file://"), u.Host, filepath.FromSlash(u.Path))
	}
	return strings.TrimSuffix(c.Mirror, "/") + "/" + u.Host + u.EscapedPath()
}

// shownLocation is location without a mirror's password.
func (c Client) shownLocation(u *url.URL) string {
	if mirrored, err := url.Parse(c.location(u)); err == nil && !c.mirrorIsFolder() {
		return mirrored.Redacted()
	}
	return c.location(u)
}

func (c Client) read(ctx context.Context, u *url.URL) ([]byte, error) {
	if !c.mirrorIsFolder() {
		return c.download(ctx, c.location(u))
	}
	switch info, err := os.Stat(c.location(u)); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("the mirror has no such file")
	case err == nil && info.Size() > limits.DownloadBytes:
		return nil, errTooLarge
	}
	return os.ReadFile(c.location(u))
}

// download follows redirects, and retries a failed connection, a server's error
// and a body that breaks off.
func (c Client) download(ctx context.Context, address string) (data []byte, err error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.SetResponseHandler(func(response *http.Response) (err error) {
		if response.StatusCode == http.StatusOK {
			data, err = c.readBody(response)
		}
		return err
	})
	client := newHTTPClient()
	defer client.HTTPClient.CloseIdleConnections()
	response, err := client.Do(request)
	if response != nil {
		response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return nil, fmt.Errorf("the server answered %s", response.Status)
		}
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // The caller names the URL.
	}
	return data, err
}

func newHTTPClient() *retryablehttp.Client {
	client := retryablehttp.NewClient()
	client.Logger = nil
	client.RetryMax, client.RetryWaitMin = retries, firstWait
	client.ErrorHandler = retryablehttp.PassthroughErrorHandler
	client.HTTPClient.Transport.(*http.Transport).ResponseHeaderTimeout = patience
	client.Backoff = func(first, last time.Duration, attempt int, response *http.Response) time.Duration {
		return min(longestWait, retryablehttp.DefaultBackoff(first, last, attempt, response))
	}
	client.CheckRetry = func(ctx context.Context, response *http.Response, err error) (bool, error) {
		if lookup, ok := errors.AsType[*net.DNSError](err); ok && !lookup.IsTimeout || errors.Is(err, errTooLarge) {
			return false, nil // Offline, every set would wait in vain.
		}
		return retryablehttp.DefaultRetryPolicy(ctx, response, err)
	}
	return client
}

func (c Client) readBody(response *http.Response) ([]byte, error) {
	if response.ContentLength > limits.DownloadBytes {
		return nil, errTooLarge
	}
	watchdog := time.AfterFunc(patience, func() { response.Body.Close() })
	defer watchdog.Stop()
	var received int64
	data, err := io.ReadAll(io.TeeReader(io.LimitReader(response.Body, limits.DownloadBytes+1), byteCounter(func(n int) {
		watchdog.Reset(patience)
		if received += int64(n); c.Progress != nil && response.ContentLength > 0 {
			c.Progress(received, response.ContentLength)
		}
	})))
	switch {
	case err != nil:
		return nil, fmt.Errorf("the download was cut short after %d bytes (%w)", received, err)
	case len(data) > limits.DownloadBytes:
		return nil, errTooLarge
	}
	return data, nil
}

type byteCounter func(n int)

func (count byteCounter) Write(p []byte) (int, error) {
	count(len(p))
	return len(p), nil
}
