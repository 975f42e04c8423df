package study

import (
	"errors"
	"fmt"
	"slices"

	"whichnorm/internal/analysis/synthetic"
	"whichnorm/pipeline"
	"whichnorm/stages/modeldim"
)

func init() {
	register[mstarSection]("mstar")
	register[polynomialSection]("polynomial")
}

// mstarSection tries the dimension estimate m* under both noise models.
type mstarSection struct {
	Points     int     `toml:"points"`
	Space      int     `toml:"space"`
	Dimensions []int   `toml:"dimensions"`
	Noise      float64 `toml:"noise"`
	Draws      int     `toml:"draws"`
}

func (s mstarSection) Plan(b *Builder) (Steps, error) {
	switch {
	case s.Space < 3 || s.Space > 100 || s.Points <= s.Space || s.Points > 5000:
		return Steps{}, errors.New("give a space of 3 to 100 dimensions, and more points than that, up to 5000")
	case len(s.Dimensions) == 0 || slices.Min(s.Dimensions) < 1 || slices.Max(s.Dimensions) >= s.Space:
		return Steps{}, fmt.Errorf("give dimensions from 1 to %d", s.Space-1)
	case !(s.Noise >= 0 && s.Noise <= 100) || s.Draws < 1 || s.Draws > 10_000:
		return Steps{}, errors.New("give a noise from 0 to 100, and draws from 1 to 10000")
	}
	return Steps{Finally: func() {
		for model := 1; model <= 2; model++ {
			for _, dimension := range s.Dimensions {
				cloud := synthetic.Cloud{Model: model, Points: s.Points, Dimension: dimension, Space: s.Space, Noise: s.Noise}
				b.Share(modeldim.Bend{Cloud: cloud, Draws: s.Draws, Seed: b.Seed}, pipeline.Labels{Variant: fmt.Sprintf("model%d-m%d", model, dimension)})
			}
		}
	}}, nil
}

// polynomialSection tries the estimates of a polynomial's degree.
type polynomialSection struct {
	Points []int `toml:"points"`
	Draws  int   `toml:"draws"`
}

func (s polynomialSection) Plan(b *Builder) (Steps, error) {
	const most = 1_000_000
	if len(s.Points) == 0 || slices.Min(s.Points) < 10 || slices.Max(s.Points) > most || s.Draws < 1 || s.Draws > most {
		return Steps{}, fmt.Errorf("give a list of points, each from 10 to %d, and draws from 1 to %[1]d", most)
	}
	return Steps{Finally: func() {
		for _, points := range s.Points {
			b.Share(modeldim.Degree{Points: points, Draws: s.Draws, Seed: b.Seed}, pipeline.Labels{Variant: fmt.Sprintf("n%d", points)})
		}
	}}, nil
}
