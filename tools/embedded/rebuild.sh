#!/bin/sh
# Rebuilds the data sets of the quick study from Debian's packages, which it
# downloads and unpacks but does not install. Run it from the checkout's top
# folder. The tests of fetch/catalog then say whether any table changed.
set -eu

out=$PWD/fetch/catalog/embedded
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

(cd "$work" && apt-get download python3-sklearn r-cran-mlbench r-cran-kernlab)
for package in "$work"/*.deb; do
	dpkg-deb --extract "$package" "$work"
done
sklearn=$work/usr/lib/python3/dist-packages/sklearn/datasets/data
r=$work/usr/lib/R/site-library

# scikit-learn's first line holds the shape, then the names of classes 0, 1, ...
from_sklearn() {
	awk -F, -v OFS=, 'NR == 1 { split($0, head); next } { $NF = head[$NF + 3]; print }' "$1"
}

go build -o "$work/tocsv" tools/embedded/tocsv.go
from_sklearn "$sklearn/breast_cancer.csv" >"$work/wdbc.csv"
from_sklearn "$sklearn/wine_data.csv" >"$work/wine.csv"
"$work/tocsv" <"$r/mlbench/data/Sonar.rda" >"$work/sonar.csv"
"$work/tocsv" <"$r/mlbench/data/Ionosphere.rda" >"$work/ionosphere.csv"
"$work/tocsv" <"$r/kernlab/data/musk.rda" >"$work/musk.csv"

for name in wdbc wine sonar ionosphere musk; do
	gzip -9 --no-name <"$work/$name.csv" >"$out/$name.csv.gz"
done
