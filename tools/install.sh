#!/bin/sh
# Lays out the built program, its shell completions and its manual under a prefix.
#
# Usage: install.sh PREFIX [PROGRAM]
# PROGRAM takes the place of bin/whichnorm, as a build for another processor does.
set -eu

prefix=$1
share=$prefix/share
mkdir -p "$prefix/bin" "$share/doc/whichnorm" "$share/bash-completion/completions" \
	"$share/zsh/site-functions" "$share/fish/vendor_completions.d"
install -m 755 "${2:-bin/whichnorm}" "$prefix/bin/whichnorm"
bin/whichnorm completion bash >"$share/bash-completion/completions/whichnorm"
bin/whichnorm completion zsh >"$share/zsh/site-functions/_whichnorm"
bin/whichnorm completion fish >"$share/fish/vendor_completions.d/whichnorm.fish"
cp -R LICENSE README.md CHANGELOG.md docs "$share/doc/whichnorm"
