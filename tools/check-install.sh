#!/bin/sh
# Checks that the Linux archives and an install from a clone work outside the checkout
# and name their commit, and that the archives and wheels suit old distributions.
# Run it from the checkout, after make dist.
set -eu

checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
commit=$(git rev-parse --short=12 HEAD)
gzip -dc fetch/catalog/embedded/wine.csv.gz >"$scratch/wine.csv"
(cd dist && sha256sum --check SHA256SUMS)

cd "$scratch"
git clone -q "file://$checkout" clone
(cd clone && GOBIN="$scratch/gobin" go install -buildvcs=auto ./cmd/whichnorm)
rm -rf clone

# works COMMAND...
works() {
	"$@" --version | grep "$commit"
	rm -rf results.db*
	"$@" compare wine.csv --label 14 --p 1,2 --k 5 | grep Verdict
}
works gobin/whichnorm
gobin/whichnorm run quick >/dev/null

for archive in "$checkout"/dist/*.tar.gz; do
	tar -xzf "$archive"
	folder=$(basename "$archive" .tar.gz)
	test -s "$folder/LICENSE"
	test -s "$folder/share/bash-completion/completions/whichnorm"
	readelf --dynamic "$folder/bin/whichnorm" | grep 'no dynamic section'
done
works whichnorm-*-amd64/bin/whichnorm
works qemu-aarch64 whichnorm-*-arm64/bin/whichnorm

for wheel in "$checkout"/dist/*manylinux*.whl; do
	unzip -qoj "$wheel" '*.so'
	newest=$(readelf --version-info libwhichnorm.so | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)
	echo "$(basename "$wheel") needs $newest"
	printf '%s\n' "$newest" GLIBC_2.17 | sort -VC
done
