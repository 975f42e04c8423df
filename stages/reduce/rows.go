package reduce

type summaryRow struct {
	Method     string   `db:"method"`
	Rows       int      `db:"n"`
	Before     int      `db:"d"`
	Dims       int      `db:"dims"`
	Columns    string   `db:"columns"`
	Target     *string  `db:"target"`
	Explained  *float64 `db:"explained"`
	R2         *float64 `db:"r2"`
	Distance   *string  `db:"distance"`
	Bend       *int     `db:"m_star"`
	MeanSquare *float64 `db:"mean_square"`
	Stress1    *float64 `db:"stress1"`
	Spearman   *float64 `db:"spearman"`
	Kendall    *float64 `db:"kendall"`
	FitRows    *int     `db:"fit_rows"`
	Log10Unit  *float64 `db:"log10_unit"`
}

func (summaryRow) Table() string { return "reduced" }

type componentRow struct {
	Component  int      `db:"component"`
	Eigenvalue float64  `db:"eigenvalue"`
	Share      *float64 `db:"share"`
	R2         *float64 `db:"r2"`
}

func (componentRow) Table() string { return "reduced_components" }

type loadingRow struct {
	Component int     `db:"component"`
	Feature   int     `db:"feature"`
	Name      string  `db:"name"`
	Weight    float64 `db:"weight"`
	Loading   float64 `db:"loading"`
}

func (loadingRow) Table() string { return "reduced_loadings" }

type memberRow struct {
	Group          int      `db:"feature_group"`
	Feature        int      `db:"feature"`
	Name           string   `db:"name"`
	Representative bool     `db:"representative"`
	Tie            float64  `db:"tie"`
	Variance       *float64 `db:"variance"`
}

func (memberRow) Table() string { return "reduced_groups" }

type mergeRow struct {
	Step   int     `db:"step"`
	Left   int     `db:"left_part"`
	Right  int     `db:"right_part"`
	Height float64 `db:"height"`
	Size   int     `db:"size"`
}

func (mergeRow) Table() string { return "reduced_merges" }

type stepRow struct {
	Step    int     `db:"step"`
	Feature int     `db:"feature"`
	Name    string  `db:"name"`
	Size    int     `db:"size"`
	R2      float64 `db:"r2"`
}

func (stepRow) Table() string { return "reduced_steps" }

type valueRow struct {
	Round int     `db:"round"`
	Kind  string  `db:"kind"`
	Rank  int     `db:"rank"`
	Name  string  `db:"name"`
	Value float64 `db:"value"`
	Kept  bool    `db:"kept"`
}

func (valueRow) Table() string { return "reduced_values" }

type degreeRow struct {
	Feature    int     `db:"feature"`
	Name       string  `db:"name"`
	Classical  int     `db:"classical"`
	Consistent int     `db:"consistent"`
	R2         float64 `db:"r2"`
}

func (degreeRow) Table() string { return "reduced_degrees" }

type pointRow struct {
	Row   int      `db:"row"`
	Name  *string  `db:"name"`
	Class *string  `db:"class"`
	X     float64  `db:"x"`
	Y     *float64 `db:"y"`
}

func (pointRow) Table() string { return "reduced_points" }
