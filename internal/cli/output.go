package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"whichnorm/internal/present/export"
	"whichnorm/internal/present/render"
)

// knownExtensions promise a format to whatever opens the file. Any other name, such
// as rows.txt, may hold anything.
var knownExtensions = strings.Fields(`.csv .json .md .tex .html .htm .svg .pdf .png
	.tsv .tab .jsonl .ndjson .xml .yaml .yml .toml .arff .libsvm .svm .mtx
	.npy .npz .parquet .pq .feather .arrow .orc .avro .h5 .hdf5 .h5ad .nc .mat .pkl .pickle .pt .safetensors .fvecs .ivecs
	.xlsx .xlsm .xlsb .xls .ods .docx .rds .rda .rdata .sav .dta .sas7bdat .db .sqlite .duckdb
	.jpg .jpeg .gif .tif .tiff .eps .gz .bz2 .xz .zst .lz4 .zip .7z .tar .tgz`)

// checkExtension refuses a name that promises a format other than those written.
func checkExtension(flag, path string, written ...string) error {
	extension := export.Extension(path)
	if slices.Contains(knownExtensions, extension) && !slices.Contains(written, extension) {
		return usageErrorf("%s %s: this cannot be written as %s; end the name in %s", flag, path, extension, english.WordSeries(written, "or"))
	}
	return nil
}

// checkOutput refuses, before any work is done, a flag's path that cannot be written
// or that would replace an input or the database. An empty path passes.
func (a *app) checkOutput(flag, path string, inputs ...string) error {
	if path == "" {
		return nil
	}
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return usageErrorf("%s %s: there is no folder %s; create it first", flag, path, filepath.Dir(path))
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return usageErrorf("%s %s is a folder; name a file", flag, path)
	}
	same := func(other string) bool { return export.SameFile(path, other) }
	if labels, _ := a.command.Flags().GetString("labels"); slices.ContainsFunc(inputs, same) || same(labels) {
		return usageErrorf("%s %s would overwrite the input; choose another name", flag, path)
	}
	if slices.ContainsFunc([]string{a.db, a.db + "-wal", a.db + "-shm", a.db + ".lock", a.db + ".blobs"}, same) {
		return usageErrorf("%s %s would overwrite the database; choose another name", flag, path)
	}
	return nil
}

// checkTable is checkOutput for a file that gets a table.
func (a *app) checkTable(flag, path string, inputs ...string) error {
	if err := a.checkOutput(flag, path, inputs...); err != nil {
		return err
	}
	return checkExtension(flag, path, export.TableExtensions()...)
}

// rowsFormat is the format of a command's main output: --format, or else what the name asks for.
func (a *app) rowsFormat(path string) render.Format {
	if a.format != render.Terminal {
		return a.format
	}
	format, _ := export.NamedFormat(path)
	return format
}
