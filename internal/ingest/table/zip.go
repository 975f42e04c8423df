package table

import (
	"fmt"
	"path"
	"strings"

	"whichnorm/internal/ingest/unpack"
	"whichnorm/internal/sys/limits"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

// readZip reads a workbook, the features and labels of NumPy's .npz, or one file of a plain archive.
func readZip(data []byte, options Options) (*Table, error) {
	archive, err := unpack.OpenZip(data)
	if err != nil {
		return nil, err
	}
	var names []string
	size, isWorkbook := 0, false
	for _, file := range archive.File {
		size += int(file.UncompressedSize64)
		switch name := path.Base(file.Name); {
		case name == "[Content_Types].xml" || name == "mimetype":
			isWorkbook = true
		case !strings.HasSuffix(file.Name, "/") && !strings.HasPrefix(name, "."):
			names = append(names, name)
		}
	}
	if isWorkbook && size > limits.WorkbookFloor+limits.WorkbookRatio*len(data) {
		return nil, limits.ErrWorkbook
	} else if isWorkbook {
		return readWorkbook(data, options)
	}
	if isSciPy(names) {
		return readSciPy(data, names, options)
	}
	if features, labels := labelledArray(names, options.Sheet); features != "" && countDistinct(names) == len(names) {
		return readNPZ(data, names, features, labels, options)
	}
	chosen := 0
	if options.Sheet != "" {
		if chosen, err = choose(names, options.Sheet); err != nil {
			return nil, err
		}
	} else if len(names) != 1 {
		return nil, fmt.Errorf("the zip archive holds %d files; unpack it, or give %w one of %.40q", len(names), option.Sheet, names[:min(len(names), 20)])
	}
	if lists.Count(names, func(name string) bool { return name == names[chosen] }) > 1 {
		return nil, fmt.Errorf("the zip archive holds several files named %.40q; unpack it", names[chosen])
	}
	members, err := unpack.Zip(data, names[chosen:chosen+1])
	if err != nil {
		return nil, err
	}
	options.Sheet = ""
	return readUnpacked(members[names[chosen]], len(data), options)
}
