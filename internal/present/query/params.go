package query

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"whichnorm/internal/sys/lists"
)

// Params holds the values of named parameters, as the user typed them. A *Params
// serves as the value of a flag that may be repeated.
type Params map[string]string

// Set reads name=value.
func (p *Params) Set(assignment string) error {
	name, value, ok := strings.Cut(assignment, "=")
	if name = strings.TrimLeft(strings.TrimSpace(name), ":@$"); !ok || name == "" {
		return errors.New("write a parameter as name=value, such as k=3")
	}
	if *p == nil {
		*p = make(Params)
	}
	(*p)[name] = value
	return nil
}

// String lists the assignments in the order of their names.
func (p Params) String() string {
	assignment := func(name string) string { return name + "=" + p[name] }
	return strings.Join(lists.Map(slices.Sorted(maps.Keys(p)), assignment), ", ")
}

func (Params) Type() string { return "name=value" }

// Check returns an error if a parameter is not among the known ones.
func (p Params) Check(known []string) error {
	for _, name := range slices.Sorted(maps.Keys(p)) {
		switch {
		case len(known) == 0:
			return fmt.Errorf("there is no parameter %q; leave --param out", name)
		case !slices.Contains(known, name):
			return fmt.Errorf("there is no parameter %q; use %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

// For returns those of the parameters that a statement has.
func (p Params) For(sql string) Params {
	known := Parameters(sql)
	kept := maps.Clone(p)
	maps.DeleteFunc(kept, func(name, _ string) bool { return !slices.Contains(known, name) })
	return kept
}

func (p Params) arguments() []driver.NamedValue {
	var arguments []driver.NamedValue
	for name, text := range p {
		arguments = append(arguments, driver.NamedValue{Name: name, Ordinal: len(arguments) + 1, Value: typed(text)})
	}
	return arguments
}

// typed reads a number as a number, since in SQL the text '3' does not equal 3.
func typed(text string) driver.Value {
	if integer, err := strconv.ParseInt(text, 10, 64); err == nil {
		return integer
	}
	if real, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(real) && !strings.Contains(text, "_") {
		return real
	}
	return text
}

// token splits SQL far enough to tell parameters and semicolons from the same
// characters in comments and quotes. The driver reveals neither.
var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)--[^\n]*|/\*.*?(?:\*/|\z)|'[^']*'|"[^"]*"|\[[^]]*]|` + "`[^`]*`" + `|[:@]?[\w$[:^ascii:]]+|\S`)
})

func tokens(sql string) []string {
	return slices.DeleteFunc(token().FindAllString(sql, -1), func(t string) bool {
		return strings.HasPrefix(t, "--") || strings.HasPrefix(t, "/*")
	})
}

// Parameters returns the sorted names of a statement's parameters.
func Parameters(sql string) []string {
	var names []string
	for _, t := range tokens(sql) {
		if len(t) > 1 && strings.IndexByte(":@$", t[0]) >= 0 {
			names = append(names, t[1:])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// checkOneStatement refuses what SQLite would run only in part.
func checkOneStatement(sql string) error {
	all := tokens(sql)
	for len(all) > 0 && all[len(all)-1] == ";" {
		all = all[:len(all)-1]
	}
	switch {
	case len(all) == 0:
		return errors.New("the query is empty; write one SELECT statement")
	case slices.Contains(all, ";"):
		return errors.New("there are several statements; write one read-only SELECT, with WITH for its steps")
	}
	return nil
}

// Substitute writes an SQL expression in place of a parameter, so that a statement
// runs as it stands. Comments and quoted text stay as they are.
func Substitute(sql, name, expression string) string {
	return token().ReplaceAllStringFunc(sql, func(t string) string {
		if t == ":"+name {
			return expression
		}
		return t
	})
}

// Quote returns text as an SQL literal.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
