#!/bin/sh
# Checks that the release tarball and an install from a clone work outside the
# checkout, and name their commit. Run it from the checkout.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
commit=$(git rev-parse --short=12 HEAD)
gzip -dc fetch/catalog/embedded/wine.csv.gz >"$scratch/wine.csv"

git clone -q "file://$PWD" "$scratch/clone"
tar -C "$scratch" -xzf "$scratch/clone/$(make -s -C "$scratch/clone" dist)"
(cd "$scratch/clone" && GOBIN="$scratch/gobin" go install -buildvcs=auto ./cmd/whichnorm)
rm -rf "$scratch/clone"

cd "$scratch"
test -s whichnorm-*/LICENSE
test -s whichnorm-*/share/bash-completion/completions/whichnorm
for program in whichnorm-*/bin/whichnorm gobin/whichnorm; do
	"$program" --version | grep "$commit"
	rm -rf results.db*
	"$program" run quick >/dev/null
	"$program" compare wine.csv --label 14 | grep Verdict
done
