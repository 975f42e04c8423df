#!/bin/sh
# Writes an archive and a wheel for each target, and their checksums, under dist/.
# Run it from the checkout, after building bin/whichnorm.
#
# Usage: [GO=go] [PYTHON=python3] dist.sh OS/ARCH...
set -eu

version=$(bin/whichnorm --version | awk '{ print $NF }' | tr -d '()')
GO=${GO:-go} PYTHON=${PYTHON:-python3}
export GOOS GOARCH CC CGO_ENABLED=1

# windows FOLDER
windows() {
	CC=x86_64-w64-mingw32-gcc
	"$GO" build -buildvcs=auto -ldflags='-s -w' -o "dist/$1/whichnorm.exe" ./cmd/whichnorm
	cp -R LICENSE README.md CHANGELOG.md docs "dist/$1"
	(cd dist && "$PYTHON" -m zipfile -c "$1.zip" "$1")
	make -s wheel
}

# linux FOLDER MACHINE CONDA-PLATFORM
linux() {
	CC=$2-linux-gnu-gcc
	[ "$GOARCH" != "$("$GO" env GOHOSTARCH)" ] || CC=gcc # Under this name, Go's cache has SQLite.

	# The command is static, and so runs on any distribution. The tags keep Go from
	# looking up hosts and users through glibc's plug-ins. The linker warns of dlopen,
	# which SQLite calls only for extensions, and those are never enabled.
	"$GO" build -buildvcs=auto -tags netgo,osusergo -ldflags='-s -w -extldflags=-static' -o "dist/$1/whichnorm" ./cmd/whichnorm
	tools/install.sh "dist/$1" "dist/$1/whichnorm"
	rm "dist/$1/whichnorm"
	cp LICENSE "dist/$1"
	tar -C dist --owner=0 --group=0 -czf "dist/$1.tar.gz" "$1"

	# A shared library cannot be static, so it is linked against glibc 2.17, of 2012.
	# Debian's cross compilers look in their own folders before a sysroot's.
	glibc=$PWD/bin/_glibc-$2 # Go passes over a folder so named.
	sysroot=$glibc/$2-conda-linux-gnu/sysroot
	[ -d "$sysroot" ] || micromamba create -qy -p "$glibc" -c conda-forge "sysroot_$3=2.17"
	CC="$CC '--sysroot=$sysroot' '-B$sysroot/usr/lib64' '-isystem$sysroot/usr/include'" make -s wheel
	"$PYTHON" -m wheel tags --remove --platform-tag "manylinux_2_17_$2.manylinux2014_$2" dist/*-linux_"$2".whl >/dev/null
}

rm -rf dist
for target; do
	GOOS=${target%/*} GOARCH=${target#*/}
	name=whichnorm-$version-$GOOS-$GOARCH
	case $target in
	linux/amd64) linux "$name" x86_64 linux-64 ;;
	linux/arm64) linux "$name" aarch64 linux-aarch64 ;;
	windows/amd64) windows "$name" ;;
	*) echo "$target is no target; use linux/amd64, linux/arm64 or windows/amd64" >&2 && exit 2 ;;
	esac
	rm -r "dist/$name"
done
(cd dist && sha256sum whichnorm-* >SHA256SUMS)
ls dist/*
