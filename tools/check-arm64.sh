#!/bin/sh
# Cross-compiles for arm64 and tests it under qemu-user: the search with its NEON kernels,
# the portable twins of the other kernels, the store, and the command.
#
# Usage: check-arm64.sh [SCRIPTS]
# SCRIPTS is a pattern for the command's script tests. Emulation makes a study take minutes,
# so the default names scripts that search small tables; '.*' runs all.
set -eu

scripts=${1:-'neighbors|distances|geometry-notes|filling'}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
emulator="qemu-aarch64 -L /usr/aarch64-linux-gnu"
# The tags are those of a release, whose compiled packages then serve.
go_arm64() { GOARCH=arm64 CGO_ENABLED=1 CC=aarch64-linux-gnu-gcc GOFLAGS=-tags=netgo,osusergo go "$@"; }

go build -o "$scratch/native" ./cmd/whichnorm
go_arm64 build -o "$scratch/arm64" ./cmd/whichnorm
printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$emulator" "$scratch/arm64" >"$scratch/whichnorm"
chmod +x "$scratch/whichnorm"

# same FIELDS ARG... fails unless both builds print the same comma-separated fields.
same() {
	fields=$1
	shift
	for program in native whichnorm; do
		(cd "$scratch" && "./$program" "$@" --db "$program.db" >answer && test -s answer && cut -d, -f"$fields" answer >"$program.out")
	done
	diff "$scratch/native.out" "$scratch/whichnorm.out"
	echo "ok  	whichnorm $*"
}
for name in wine sonar; do gzip -dc "fetch/catalog/embedded/$name.csv.gz" >"$scratch/$name.csv"; done
same 1- compare wine.csv --label 14
same 1- dim wine.csv --label 14
same 1- neighbors sonar.csv --distance cosine
for p in 0.1 0.5 1 2 inf; do same 1- neighbors sonar.csv --p $p; done
# These distances are roots by math.Pow, whose last bit differs between processors.
for p in 4 7.5 10; do same 1-3 neighbors sonar.csv --p $p; done

WHICHNORM_TEST_BIN=$scratch go test -count 1 ./internal/cli -run "^TestScripts\$/^($scripts)\$"

export RAPID_CHECKS=10
# shellcheck disable=SC2046
go_arm64 test -short -vet=off -exec "$emulator" $(find ./internal -name generated_amd64.s -exec dirname {} +) ./internal/search/knn ./internal/cache/store
