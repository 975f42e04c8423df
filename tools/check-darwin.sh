#!/bin/sh
# Type-checks for macOS the packages that hold all the code that is for macOS alone. In the
# others, building for Windows finds any call that only Linux has.
set -eu

GOOS=darwin GOARCH=arm64 CGO_ENABLED=0 go build ./internal/sys/...
