package study

import (
	"fmt"
	"slices"
	"strings"

	"whichnorm/fetch"
	"whichnorm/fetch/catalog"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
	stage "whichnorm/stages/compare"
	fetchstage "whichnorm/stages/fetch"
)

// Set is a data set in a graph, from the catalog or from a user's files.
type Set struct {
	Name    string
	Variant string // Tells apart forms of one set, such as pca:10.
	stage.Table
	Names task.Input[dataset.Names]
}

func (s *Set) arranged() bool { return !s.Origin.IsZero() }

// taskLabels tells a task on an arranged set from the same task on the set as it came.
func (s *Set) taskLabels(labels pipeline.Labels) pipeline.Labels {
	if s.arranged() {
		return labels.WithDetail("arranged")
	}
	return labels
}

// widthsFor leaves the widths out for a scaling that ignores them, so that its task is shared more widely.
func (s *Set) widthsFor(scaling scale.Method) (widths task.Input[[]int]) {
	if scaling == scale.Mixed || scaling == scale.Rank {
		return s.Widths
	}
	return widths
}

// NodeLabels returns the labels that every task on the set starts from.
func (s *Set) NodeLabels() pipeline.Labels {
	return pipeline.Labels{Dataset: s.Name, Variant: s.Variant}
}

// Entries looks data sets up in the catalog, less those to skip.
func Entries(names, skip []string) ([]fetch.Entry, error) {
	var entries []fetch.Entry
	for _, name := range names {
		entry, err := catalog.Find(name)
		if err != nil {
			return nil, err
		}
		if containsFold(skip, name) || containsFold(skip, entry.Name) {
			continue
		}
		if slices.ContainsFunc(entries, func(earlier fetch.Entry) bool { return earlier.Name == entry.Name }) {
			return nil, fmt.Errorf("two data sets are named %s; keep one", entry.Name)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// CheckSkip refuses to skip a set that does not exist, and then offers the given
// names. Any set of the catalog passes, so that one list serves for every study.
func CheckSkip(skip, names []string) error {
	for _, name := range skip {
		_, unknown := catalog.Find(name)
		if _, notEmbedded := catalog.Find(catalog.EmbeddedPrefix + name); unknown != nil && notEmbedded != nil && !containsFold(names, name) {
			return fmt.Errorf("there is no data set %q; choose from %s", name, strings.Join(names, ", "))
		}
	}
	return nil
}

// Fetch adds the task that downloads and checks a set of the catalog.
func (b *Builder) Fetch(entry fetch.Entry) *Set {
	node := b.Share(fetchstage.Spec{Entry: entry, Mirror: b.Mirror}, pipeline.Labels{Dataset: entry.Name})
	set := &Set{Name: entry.Name, Table: stage.Table{Features: fetchstage.Features.Of(node), Labels: fetchstage.Labels.Of(node)}, Names: fetchstage.Names.Of(node)}
	if entry.Pin.Missing > 0 {
		set.Features = fetchstage.Filled.Of(node)
	}
	return set
}
