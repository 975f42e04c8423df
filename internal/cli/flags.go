package cli

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

// listValue is a flag that takes a comma list, and may be repeated. An item that
// is given twice counts once.
type listValue[T comparable] struct {
	items *[]T
	parse func(string) (T, error)
}

// addListFlag adds a list flag. Its items stay nil unless the flag is given.
func addListFlag[T comparable](command *cobra.Command, items *[]T, name string, parse func(string) (T, error), usage string) {
	command.Flags().Var(listValue[T]{items, parse}, name, usage)
}

func (l listValue[T]) Set(list string) error {
	for text := range strings.SplitSeq(list, ",") {
		if text = strings.TrimSpace(text); text == "" {
			return errors.New("the list has an empty item")
		}
		item, err := l.parse(text)
		if err != nil {
			return err
		}
		if !slices.Contains(*l.items, item) {
			*l.items = append(*l.items, item)
		}
	}
	return nil
}

func (listValue[T]) String() string { return "" }
func (listValue[T]) Type() string   { return "list" }

// textValue is a flag that is read as the same key of a study file is.
type textValue struct{ encoding.TextUnmarshaler }

func (v textValue) Set(text string) error { return v.UnmarshalText([]byte(text)) }
func (textValue) String() string          { return "" }
func (textValue) Type() string            { return "text" }

// parseText reads a flag's item as a study file would.
func parseText[T any, P interface {
	*T
	encoding.TextUnmarshaler
}](text string) (item T, err error) {
	err = P(&item).UnmarshalText([]byte(text))
	return item, err
}

// byteSize is a flag such as 512MiB.
type byteSize int64

func (b *byteSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > math.MaxInt64 {
		return fmt.Errorf("%q is not a size; write one such as 512MiB or 4GB", text)
	}
	*b = byteSize(size)
	return nil
}

func (b *byteSize) String() string { return humanize.IBytes(uint64(*b)) }
func (*byteSize) Type() string     { return "size" }

// completeWith offers a flag's values to the shell.
func completeWith(command *cobra.Command, flag string, values ...string) {
	if err := command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)); err != nil {
		panic(err)
	}
}

// rewordFlags replaces the help of shared flags, by name, where a command reads them its own way.
func rewordFlags(command *cobra.Command, usages map[string]string) {
	for name, usage := range usages {
		command.Flags().Lookup(name).Usage = usage
	}
}
