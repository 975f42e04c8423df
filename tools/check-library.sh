#!/bin/sh
# Checks that a module outside the checkout imports the package without cgo, and
# gets the command's answers. Run it from the checkout, after building bin/whichnorm.
set -eu

checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp testdata/importer/main.go go.sum "$scratch"
cd "$scratch"
go mod init importer
go mod edit -require whichnorm@v0.0.0 -replace "whichnorm=$checkout"
CGO_ENABLED=0 go build -mod=mod

rows() { "$checkout/bin/whichnorm" "$@" --format csv 2>>notes | tail -n +2; }
gzip -dc "$checkout/fetch/catalog/embedded/wine.csv.gz" >wine.csv
{ cat wine.csv && head -n 40 wine.csv; } >copies.csv
for table in wine.csv copies.csv; do
	rm -rf results.db*
	{
		rows neighbors $table --label 14 --p 0.5 --k 3
		rows dim $table --label 14 | cut -d, -f1,2
		rows compare $table --label 14 >/dev/null
		rows sql 'SELECT scaling, distance, k, score FROM knn_ranks ORDER BY rank'
		rows sql 'SELECT default_score, corrected_score, gain, gain_low, p_value FROM knn_verdicts'
	} >command.txt
	./importer <$table >package.txt
	diff command.txt package.txt || { cat notes && exit 1; }
	echo "$table: $(wc -l <package.txt) lines agree"
done
