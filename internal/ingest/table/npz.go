package table

import (
	"fmt"
	"slices"
	"strings"

	"whichnorm/internal/ingest/unpack"
)

const npySuffix = ".npy"

// labelledArray finds, among an archive's files, an array of features and that of its labels:
// X and y, X_train and y_train, or their other usual names. If wanted names an array without
// its suffix, that one holds the features, and labels is "" where it has none.
func labelledArray(files []string, wanted string) (features, labels string) {
	find := func(names string) string {
		for _, file := range files {
			if array, ok := strings.CutSuffix(file, npySuffix); ok && isOneOf(array, strings.ToLower(names)) {
				return file
			}
		}
		return ""
	}
	const featureNames, labelNames = "x|features|embeddings|embedding|data|arr_0", "y|label|labels|target|targets|arr_1"
	if wanted == "" {
		if features, labels = find(featureNames), find(labelNames); labels == "" {
			return "", ""
		}
		return features, labels
	}
	if part, ok := strings.CutPrefix(strings.ToLower(wanted), "x_"); ok {
		return find(wanted), find("y_" + part)
	}
	if features, labels = find(wanted), find(labelNames); features == labels {
		labels = ""
	}
	return features, labels
}

// readNPZ reads two of an archive's arrays as one table.
func readNPZ(data []byte, files []string, features, labels string, options Options) (*Table, error) {
	arrays, err := unpack.Zip(data, []string{features, labels})
	if err != nil {
		return nil, err
	}
	name := func(file string) string { return strings.TrimSuffix(file, npySuffix) }
	t, err := readNPY(arrays[features], len(data), options)
	if err != nil {
		return nil, fmt.Errorf("array %.40s: %w", name(features), err)
	}
	if labels == "" {
		return t, nil
	}
	column, err := readNPY(arrays[labels], len(data), options)
	if err == nil {
		err = t.setLabels(column, name(labels))
	}
	if err != nil {
		return nil, fmt.Errorf("array %.40s: %w", name(labels), err)
	}
	if others := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return file == features || file == labels }); len(others) > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("read the arrays %s and %s, and left out %.40q", name(features), name(labels), others[:min(len(others), 20)]))
	}
	return t, nil
}
