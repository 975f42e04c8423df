package study

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"

	"whichnorm/internal/data/copies"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/option"
	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
	copiesstage "whichnorm/stages/copies"
	"whichnorm/stages/load"
)

// File is a user's table and how to read it. A study's [[file]] takes these keys,
// and the flags of the same names fill one too.
type File struct {
	Path        string        `toml:"path"` // "-" is standard input.
	Name        string        `toml:"name"` // By default the file's base name.
	Label       Column        `toml:"label"`
	Labels      string        `toml:"labels"` // The path of a file that holds the label.
	Group       Column        `toml:"group"`
	Time        Column        `toml:"time"` // Or "row".
	Drop        []Column      `toml:"drop"`
	Keep        []Column      `toml:"keep"`
	Categorical []Column      `toml:"categorical"`
	Case        intake.Case   `toml:"case"`
	Duplicates  copies.Policy `toml:"duplicates"`
	Layout

	Target Column `toml:"-"` // A column of numbers to predict: see intake.Options.
}

// FileKey spells an option as a [[file]] takes it, if it is one of its keys.
func FileKey(name option.Name, value string) (text string, found bool) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[File]()) {
		switch {
		case field.Tag.Get("toml") != string(name):
		case value == "":
			return "the key " + string(name), true
		case field.Type.Kind() == reflect.Slice:
			return fmt.Sprintf("%s = [%q]", string(name), value), true
		default:
			return fmt.Sprintf("%s = %q", string(name), value), true
		}
	}
	return "", false
}

// DatasetName returns what results call the file.
func (f File) DatasetName() string { return cmp.Or(f.Name, filepath.Base(intake.FileTitle(f.Path))) }

// Loaded is a user's file in a graph.
type Loaded struct {
	*Set
	File        File
	Node        *pipeline.Node            // The load task. Keep it to read its matrices after the run.
	Unfilled    task.Input[*matrix.Dense] // The features, with NaN for each missing number.
	Rows        task.Input[intake.Rows]
	Description task.Input[intake.Description]
	Copies      task.Input[copies.Summary] // Left out where none are looked for.
	TimeUse     task.Input[intake.TimeUse] // Likewise.
	Filling     intake.Filling             // What Describe says of missing numbers, if not the median.
}

// Load reads a file's bytes and adds the tasks that make it a data set. Where the
// label is required, equal rows are grouped as File.Duplicates says, by default
// copies.Auto. Otherwise they are looked for only if it asks for that.
func (b *Builder) Load(file File, need intake.Need) (*Loaded, error) {
	source, err := file.source()
	if err != nil {
		return nil, err
	}
	return b.load(file, source, need), nil
}

// loadForStudy makes a file that cannot be read a task that fails, so that the other
// sets go on. What was read is told in notes.
func (b *Builder) loadForStudy(file File, need intake.Need, filling intake.Filling) *Set {
	source, err := file.source()
	if err != nil {
		source.Unreadable = err.Error()
	}
	loaded := b.load(file, source, need)
	b.Share(load.Report{Description: loaded.Description, Copies: loaded.Copies, TimeUse: loaded.TimeUse, Filling: filling}, loaded.NodeLabels())
	return loaded.Set
}

func (b *Builder) load(file File, source load.File, need intake.Need) *Loaded {
	loaded := b.addLoad(file, "", load.Spec{File: source, Columns: intake.Options{
		Need: need, Label: file.Label.text, Group: file.Group.text, Time: file.Time.text, Target: file.Target.text, Case: file.Case,
		Drop: columnSet(file.Drop), Keep: columnSet(file.Keep), Categorical: columnSet(file.Categorical),
	}})
	loaded.Widths = load.Widths.Of(loaded.Node)
	if file.Group.text != "" || need == intake.LabelRequired { // There the groups may be guessed.
		loaded.Groups = load.Groups.Of(loaded.Node)
	}
	spec := copiesstage.Spec{
		Features: loaded.Features, Widths: loaded.Widths, Groups: loaded.Groups,
		Times: load.Times.Of(loaded.Node), Policy: cmp.Or(file.Duplicates, copies.Keep),
	}
	if need == intake.LabelRequired {
		spec.Labels, spec.Policy = loaded.Labels, cmp.Or(file.Duplicates, copies.Auto)
	} else if spec.Policy == copies.Keep && file.Time.text == "" {
		return loaded
	}
	node := b.Share(spec, loaded.NodeLabels())
	loaded.Groups, loaded.Copies, loaded.TimeUse = copiesstage.Groups.Of(node), copiesstage.Summary.Of(node), copiesstage.TimeUse.Of(node)
	return loaded
}

// LoadLike adds a file of new rows, encoded exactly as the first: see
// intake.PrepareLike. Its Variant is "new", so that its tasks have names of their own.
func (b *Builder) LoadLike(first *Loaded, path string) (*Loaded, error) {
	file := File{Path: path, Layout: first.File.Layout}
	source, err := file.source()
	if err != nil {
		return nil, err
	}
	source.Layout.KeepEmptyRows = true
	return b.addLoad(file, "new", load.Like{File: source, Encoding: load.Encoding.Of(first.Node), Unfilled: first.Unfilled}), nil
}

func (f File) source() (load.File, error) {
	data, err := intake.ReadFile(f.Path)
	source := load.File{Bytes: task.Literal(data), Layout: f.Layout.Options(), Path: intake.FileTitle(f.Path)}
	if err == nil && f.Labels != "" {
		data, err = intake.ReadFile(f.Labels)
		source.LabelBytes, source.LabelPath = task.Literal(data), intake.FileTitle(f.Labels)
	}
	return source, err
}

func (b *Builder) addLoad(file File, variant string, spec task.Spec) *Loaded {
	set := &Set{Name: file.DatasetName(), Variant: variant}
	node := b.Share(spec, set.NodeLabels())
	set.Features, set.Labels, set.Names = load.Features.Of(node), load.Labels.Of(node), load.Names.Of(node)
	return &Loaded{Set: set, File: file, Node: node, Unfilled: load.Unfilled.Of(node), Rows: load.Rows.Of(node), Description: load.Description.Of(node)}
}

// Describe says in a few lines what a finished run read from the file.
func (l *Loaded) Describe(run task.Loader) ([]string, error) {
	in := task.NewReader(run)
	description := l.Description.Read(in)
	found := l.Copies.Read(in)
	description.Time = l.TimeUse.Read(in)
	if in.Err != nil {
		return nil, in.Err
	}
	description.Filling = l.Filling
	return Titled(l.File.Path, load.Lines(description, found)), nil
}

// Titled puts a file's name before the first line about it, and indents the others in place.
func Titled(path string, lines []string) []string {
	lines[0] = intake.FileTitle(path) + ": " + lines[0]
	for i := 1; i < len(lines); i++ {
		lines[i] = "  " + lines[i]
	}
	return lines
}
