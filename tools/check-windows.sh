#!/bin/sh
# Checks under Wine that the Windows archive gives the answers of Linux and resumes after
# Ctrl-C and a kill, and runs the command's tests. Run it from the checkout, after make dist.
#
# Usage: check-windows.sh [TESTS]
# TESTS is a pattern for the tests. Each process starts slowly under Wine, so the default
# leaves out the tests of analyses, which do not touch the system; '.' runs all.
set -eu

tests=${1:-'TestScripts/^(compare|predict|neighbors|html|store|output_names|study_files|attribute)$|TestFaults'}

checkout=$PWD
scratch=$(mktemp -d)
export WINEPREFIX="$scratch/wine" WINEDEBUG=-all LC_ALL=C.UTF-8
export GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc
trap 'wineserver --kill; rm -rf "$scratch"' EXIT

mkdir "$WINEPREFIX"
wineserver --persistent # Or each command would start it again.
wine winecfg -v win10 >/dev/null 2>&1
# Go's runtime takes random bytes from a library that Wine has only from 8.15 on.
$CC -shared -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" -x c - <<'END'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL ProcessPrng(BYTE *data, SIZE_T size) { return RtlGenRandom(data, size); }
END

folder="$scratch/mes données #1"
unzip -q dist/*-windows-amd64.zip -d "$folder"
exe=$(echo "$folder"/*/whichnorm.exe)
linux() { "$checkout/bin/whichnorm" "$@"; }
windows() { wine "$exe" "$@"; }

for system in linux windows; do
	mkdir -p "$folder/$system/texts/Zoé" "$folder/$system/texts/Ann"
	cd "$folder/$system"
	gzip -dc "$checkout/fetch/catalog/embedded/wine.csv.gz" >"vin rosé.csv"
	split -n l/4 --additional-suffix=.txt "$checkout/README.md" texts/Zoé/
	split -n l/4 --additional-suffix=.txt "$checkout/CHANGELOG.md" texts/Ann/
	mv texts/Zoé/aa.txt lettre.txt
	$system run quick --format csv >quick.csv
	$system compare "vin rosé.csv" --label 14 --format csv >compare.csv
	$system attribute texts --unknown lettre.txt --format csv >attribute.csv
	$system html compare "vin rosé.csv" --out page.html
	sed -i -E 's/[0-9-]{10}T[0-9:.]+Z/TIME/g' page.html
done
diff -r --exclude 'results.db*' "$folder/linux" "$folder/windows"

awk 'BEGIN { for (row = 0; row < 6000; row++) { for (i = 0; i < 40; i++) printf "%.3f,", rand(); print row % 2 ? "a" : "b" } }' >long.csv
set -- compare long.csv --label 41 --p 0.3,0.7,3 --scaling none,zscore,minmax --jobs 1
# stop SIGNAL STAGE ARG... signals the command once it has computed a task of that stage.
stop() {
	signal=$1 stage=$2 && shift 2
	: >log
	wine "$exe" "$@" --log-format json >/dev/null 2>>log &
	until grep -q "\"stage\":\"$stage\".*\"cached\":false" log; do kill -0 $! && sleep 0.02 || exit; done
	kill -s "$signal" $!
	if wait $!; then echo "the run ended before $signal" && exit 1; fi
}
stop INT load "$@" --db stopped.db
grep interrupted log
stop KILL neighbors "$@" --db stopped.db
# Wine shows a file's access list as its mode, and gives the user's own rights to the group too.
stat -c '%a %n' stopped.db stopped.db-wal stopped.db.blobs/* | awk '!/^..0 / { print "others may read " $2; exit 1 }'
windows "$@" --db stopped.db --log-format json --format csv >resumed.csv 2>log
grep -q '"stage":"neighbors".*"cached":true' log
linux "$@" --db calm.db --format csv | diff - resumed.csv
windows verify --db stopped.db
windows run quick --executor slurm 2>&1 | grep 'Slurm does not run on Windows'

# Without CI, a test skips where it calls a program that Wine lacks, such as sh or sqlite3.
# The first two that are named need a shell too, the next two use file names that
# Windows forbids, and the last is only slow.
cd "$checkout"
CI='' go test -vet=off -run "$tests" -exec wine -tags wine -ldflags='-s -w -checklinkname=0' \
	-skip 'TestManual|TestRealSlurm|TestNoEscapeCode|TestNamesStayText|TestHeldOutNovels' ./internal/cli
go test -vet=off -exec wine -tags wine -ldflags=-checklinkname=0 ./internal/sys/disk ./internal/sys/memory
