#!/bin/sh
# Builds the example database from a fresh run of the given studies, and of each
# one-shot command, so that every report has rows. Run it from the checkout, as
# `make results.db.example [MIRROR=DIR] [SKIP=a,b]` does.
#
# Usage: [MIRROR=DIR] [SKIP=a,b] build.sh OUTPUT STUDY...
set -eu

output=$1
shift
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM

whichnorm() { "$root/bin/whichnorm" "$@" --db "$scratch/results.db"; }

for study; do
	whichnorm run "$study" ${MIRROR:+--mirror "$MIRROR"} ${SKIP:+--skip "$SKIP"} >/dev/null
done

# Runs are named after their files, so relative names keep this machine's paths out.
(
	cd "$scratch"
	gzip -dc "$root/fetch/catalog/embedded/wine.csv.gz" >wine.csv
	whichnorm sql --format csv "SELECT dataset || '-' || task AS dataset, distance AS method, accuracy FROM knn_scores
		WHERE study = 'norms' AND scaling = 'zscore' AND ties = 'shared' AND k = 11" >norms.csv
	mkdir made-up
	awk -f "$root/tools/example/texts.awk"

	whichnorm compare wine.csv --label 14
	whichnorm dim wine.csv --label 14
	whichnorm classify wine.csv --label 14
	whichnorm rank norms.csv
	whichnorm attribute made-up --unknown disputed.txt --words 100,300
	cp wine.csv alcohol.csv
	whichnorm compare alcohol.csv --target 1
) >/dev/null

(cd "$scratch" && sqlite3 -bail results.db) <tools/example/strip.sql
if [ "$(wc -c <"$scratch/example")" -gt 5000000 ]; then
	echo "the example is larger than 5 MB" >&2
	exit 1
fi
mv "$scratch/example" "$output"
