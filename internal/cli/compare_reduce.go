package cli

import (
	"whichnorm/internal/analysis/reduce/prereduce"
	"whichnorm/study"
)

func (c *comparison) checkReductions() error {
	if err := study.CheckReductions(c.reductions, c.grid); err != nil {
		return usageErrorf("--reduce: %w", err)
	}
	for _, r := range c.reductions {
		if c.predict != "" && !prereduce.PlacesNewRows(r.Method) {
			return usageErrorf("--reduce %s places only the rows that it was drawn from, so it cannot serve --predict; use pca or mds-classical", r)
		}
	}
	return nil
}
