package render

import "whichnorm/internal/sys/option"

// Flag spells an option as the command line takes it.
func Flag(name option.Name, value string) string {
	switch {
	case value == "":
		return "--" + string(name)
	case name == option.LowerIsBetter: // A switch takes its value only after a sign.
		return "--" + string(name) + "=" + value
	}
	return "--" + string(name) + " " + value
}
