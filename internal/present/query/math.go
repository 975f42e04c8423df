package query

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/mattn/go-sqlite3"
)

// registerMath adds the functions of https://sqlite.org/lang_mathfunc.html, which
// the sqlite3 shell has and the driver has only under a build tag. They give NULL
// for an argument that is no number, and SQLite turns NaN into NULL.
func registerMath(conn *sqlite3.SQLiteConn) error {
	var failures []error
	register := func(name string, function any) {
		failures = append(failures, conn.RegisterFunc(name, function, true))
	}
	register("pi", func() float64 { return math.Pi })
	for name, f := range map[string]func(float64) float64{
		"acos": math.Acos, "acosh": math.Acosh, "asin": math.Asin, "asinh": math.Asinh,
		"atan": math.Atan, "atanh": math.Atanh, "cos": math.Cos, "cosh": math.Cosh,
		"sin": math.Sin, "sinh": math.Sinh, "tan": math.Tan, "tanh": math.Tanh,
		"exp": math.Exp, "sqrt": math.Sqrt,
		"ln": ofPositive(math.Log), "log": ofPositive(math.Log10), "log10": ofPositive(math.Log10), "log2": ofPositive(math.Log2),
		"degrees": func(x float64) float64 { return x * (180 / math.Pi) },
		"radians": func(x float64) float64 { return x * (math.Pi / 180) },
	} {
		register(name, func(x any) any { return f(number(x)) })
	}
	for name, f := range map[string]func(float64) float64{"ceil": math.Ceil, "ceiling": math.Ceil, "floor": math.Floor, "trunc": math.Trunc} {
		register(name, func(x any) any {
			if _, whole := x.(int64); whole {
				return x
			}
			return f(number(x))
		})
	}
	for name, f := range map[string]func(x, y float64) float64{"atan2": math.Atan2, "mod": math.Mod, "pow": math.Pow, "power": math.Pow, "log": logToBase} {
		register(name, func(x, y any) any {
			if a, b := number(x), number(y); !math.IsNaN(a) && !math.IsNaN(b) {
				return f(a, b)
			}
			return nil
		})
	}
	return errors.Join(failures...)
}

// number returns NaN for NULL, a blob, and text that is no number.
func number(value any) float64 {
	switch value := value.(type) {
	case int64:
		return float64(value)
	case float64:
		return value
	case string:
		if x, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil && !math.IsInf(x, 0) {
			return x
		}
	}
	return math.NaN()
}

func ofPositive(f func(float64) float64) func(float64) float64 {
	return func(x float64) float64 {
		if x <= 0 {
			return math.NaN()
		}
		return f(x)
	}
}

func logToBase(base, x float64) float64 {
	if base <= 1 || x <= 0 {
		return math.NaN()
	}
	return math.Log(x) / math.Log(base)
}
