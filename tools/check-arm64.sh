#!/bin/sh
# Cross-compiles the portable path for arm64, and tests it under qemu-user.
#
# Usage: check-arm64.sh [PACKAGE...]
# By default it tests the packages that have vector kernels elsewhere, and the store.
set -eu

# shellcheck disable=SC2046
[ $# -gt 0 ] || set -- $(find ./internal -name generated_amd64.s -exec dirname {} +) ./internal/search/knn ./internal/cache/store
export GOARCH=arm64 CGO_ENABLED=1 CC=aarch64-linux-gnu-gcc QEMU_LD_PREFIX=/usr/aarch64-linux-gnu RAPID_CHECKS=10
go build -o bin/whichnorm-arm64 ./cmd/whichnorm
qemu-aarch64 bin/whichnorm-arm64 --version
go test -short -exec qemu-aarch64 "$@"
