#!/bin/sh
# Type-checks for macOS the packages that need no C compiler, which hold all the code that
# is for macOS alone. In the others, vetting for Windows finds any call that only Linux has.
set -eu

packages=$(go list -f '{{.ImportPath}} {{.Deps}}' ./... | awk '!/go-sqlite3|libwhichnorm/ { print $1 }')
# shellcheck disable=SC2086
GOOS=darwin GOARCH=arm64 CGO_ENABLED=0 go build $packages
