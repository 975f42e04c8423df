package cli

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"whichnorm/internal/present/render"
)

// tableFormats are the formats in which a table can be saved.
var tableFormats = []render.Format{render.CSV, render.JSON, render.Markdown, render.LaTeX}

// knownExtensions promise a format to whatever opens the file. Any other name, such
// as rows.txt, may hold anything.
var knownExtensions = strings.Fields(`.csv .json .md .tex .html .htm .svg .pdf .png
	.tsv .tab .jsonl .ndjson .xml .yaml .yml .toml .arff .libsvm .svm .mtx
	.npy .npz .parquet .pq .feather .arrow .orc .avro .h5 .hdf5 .h5ad .nc .mat .pkl .pickle .pt .safetensors .fvecs .ivecs
	.xlsx .xlsm .xlsb .xls .ods .docx .rds .rda .rdata .sav .dta .sas7bdat .db .sqlite .duckdb
	.jpg .jpeg .gif .tif .tiff .eps .gz .bz2 .xz .zst .lz4 .zip .7z .tar .tgz`)

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// checkExtension refuses a name that promises a format other than those written.
func checkExtension(flag, path string, written ...string) error {
	extension := extensionOf(path)
	if slices.Contains(knownExtensions, extension) && !slices.Contains(written, extension) {
		return usageErrorf("%s %s: this cannot be written as %s; end the name in %s", flag, path, extension, english.WordSeries(written, "or"))
	}
	return nil
}

// tableExtensions returns those of tableFormats, and then any others.
func tableExtensions(others ...string) (extensions []string) {
	for _, format := range tableFormats {
		extensions = append(extensions, format.Extension())
	}
	return append(extensions, others...)
}

// checkTable is checkOutput for a file that gets a table.
func (a *app) checkTable(flag, path string, inputs ...string) error {
	if err := a.checkOutput(flag, path, inputs...); err != nil {
		return err
	}
	return checkExtension(flag, path, tableExtensions()...)
}

// namedFormat returns the format that a file's name asks for, and CSV if it asks for none.
func namedFormat(path string) (format render.Format, named bool) {
	for _, format := range tableFormats {
		if extensionOf(path) == format.Extension() {
			return format, true
		}
	}
	return render.CSV, false
}

// rowsFormat is the format of a command's main output: --format, or else what the name asks for.
func (a *app) rowsFormat(path string) render.Format {
	if a.format != render.Terminal {
		return a.format
	}
	format, _ := namedFormat(path)
	return format
}
