package scoresheet

import (
	"fmt"
	"strings"
	"testing"

	"whichnorm/internal/ingest/table"
	"whichnorm/internal/sys/option"
)

// read takes a CSV whose rows are set apart by " | ".
func read(t *testing.T, rows string, options Options) (*Sheet, error) {
	t.Helper()
	parsed, err := table.Read([]byte(strings.ReplaceAll(rows, " | ", "\n")), table.Options{AsWritten: true, Scores: true})
	if err != nil {
		t.Fatalf("%s: %v", rows, err)
	}
	return Read(parsed, options)
}

func TestScoresNamedAsCosts(t *testing.T) {
	for name, isCost := range map[string]bool{
		"rmse": true, "Test RMSE": true, "valLoss": true, "fit_time": true, "error rate (%)": true, "time per row (ms)": true,
		"f1": false, "accuracy": false, "neg_mean_squared_error": false, "rows_per_sec": false, "terror": false,
	} {
		for _, rows := range []string{"dataset,model,@ | s,a,1.5 | s,b,2 | t,a,3 | t,b,4", "dataset,a_@,b_@ | s,1.5,2.5 | t,3,4", "@,a,b | s,1.5,2.5 | t,3,4"} {
			rows = strings.ReplaceAll(rows, "@", name)
			if sheet, err := read(t, rows, Options{}); err != nil || (sheet.CostName != "") != isCost {
				t.Errorf("%s: got %+v and %v", rows, sheet, err)
			}
		}
	}
}

func TestShapesOfOneSheet(t *testing.T) {
	for _, tt := range []struct {
		rows, note string
		options    Options
	}{
		{rows: "dataset,a,b | s,0.5,0.25 | t,0.75,1"},
		{rows: "b,a,Data set | 1,0.75,t | 0.25,0.5,s"},
		{rows: "a,b | 0.5,0.25 | 0.75,1"},
		{rows: ",a,b | s,0.5,0.25 | t,0.75,1"},
		{rows: "task_id,a,b | 31,0.5,0.25 | 37,0.75,1"},
		{rows: "openml,a,b | 31,0.5,0.25 | 37,0.75,1", note: "numbering or counts (openml)"},
		{rows: "#,name,field,n,a,b | 1,s,bio,150,0.5,0.25 | 2,t,bio,80,0.75,1", note: "(#, n)"},
		{rows: "dataset,a,a_sd,b,mean | s,0.5,0.01,0.25,0.38 | t,0.75,0.02,1,0.88 | Average,0.6,0,0.6,0.6", note: "summary of the other columns (mean)"},
		{rows: "dataset,a,b | s,0.5,0.25 | t,0.75,1 | u,-,1 | v,1,NaN", note: "2 of 4 data sets lack a score (u, v)"},
		{rows: ",a,b | s,0.50 ± 0.01,0.25±0.1 | t,0.75 +/- 1e-3,$1 \\pm 0$"},
		{rows: "dataset;a;b | s;0,5(0,1);0,25 (±0,1) | t;0,75 (2);1"},
		{rows: "dataset,model,f1 | s,a,0.5(0.1) | s,b,0.25(0.1) | t,b,1(0) | t,a,0.75(0.1)"},
		{rows: ",a,b | s,0.5,0.25 | t,0.75,1 | Average_Rank,1.5,1.5 | No. of wins,1,1", note: "skipped row 5"},
		{rows: "dataset,a,b | s,0.5,0.25 | t,0.75,1 | Mean,0.625,0.625 | W/T/L,-,1/0/1 | AvgRank,1.5,1.5", note: "skipped row 4"},
		{rows: "dataset,a,b | wine,0.5,0.25 | wins2,0.75,1"},
		{rows: "method,s,t | a,0.5,0.75 | b,0.25,1", note: "each row is a method"},
		{rows: "dataset,fold,a,b | s,1,0,0.25 | s,2,1,0.25 | t,1,0.75,1", note: "averaged"},
		{rows: "fold,a,b | 1,0.5,0.25 | 2,0.75,1", note: "too small"},
		{rows: "dataset,model,f1 | s,a,0.5 | s,b,0.25 | t,b,1 | t,a,0.75"},
		{rows: "dataset,model,f1 | s,a,0.5 | S,b,0.25 | t,b,1 | t,a,0.75"},
		{rows: "dataset,tool,f1 | s,a,0.5 | s,b,0.25 | t,b,1 | t,a,0.75"},
		{rows: "place,model,f1 | s,a,0.5 | s,b,0.25 | t,b,1 | t,a,0.75 | u,a,1", note: "b has the most gaps"},
		{rows: "dataset,model,score,time | s,a,0.5,1.5 | s,b,0.25,1 | t,b,1,2 | t,a,0.75,3", note: "ranked by score"},
		{rows: "dataset,model,seed,f1 | s,a,1,0 | s,a,2,1 | s,b,1,0.25 | t,b,1,1 | t,a,1,0.75", note: "averaged"},
		{rows: "s,a,0.5,7.5 | s,b,0.25,8 | t,b,1,9 | t,a,0.75,6", options: Options{Method: []string{"2"}, Score: "3"}},
	} {
		sheet, err := read(t, tt.rows, tt.options)
		if err != nil {
			t.Errorf("%s: %v", tt.rows, err)
			continue
		}
		notes := strings.Join(sheet.Notes, "\n")
		if got := fmt.Sprint(sheet.Methods, sheet.Scores); got != "[a b] [[0.5 0.25] [0.75 1]]" || !strings.Contains(notes, tt.note) || tt.note == "" && notes != "" {
			t.Errorf("%s gives %s, with the notes %q", tt.rows, got, notes)
		}
	}
}

func TestWhichColumnsAreMethods(t *testing.T) {
	for _, tt := range []struct {
		rows, want string
		options    Options
	}{
		{rows: "dataset,mean,median,knn_std,x | s,0.5,0.6,0.9,0.8 | t,0.7,0.4,0.8,0.9", want: "[knn_std mean median x]"},
		{rows: "dataset,model,f1 | s,a,0.5 | s,A,0.25 | t,A,1 | t,a,0.75", want: "[A a]"},
		{rows: "dataset,a,b | s,95,91.5 | t,80,85.5", want: "[a b]"},
		{rows: "dataset,0.5,1,2 | s,0.5,0.6,0.9 | t,0.7,0.4,0.8", want: "[0.5 1 2]"},
		{rows: "q,a,b | 1,10,12 | 2,30,7 | 3,9,9", want: "[a b]"},
		{rows: "q,a,b | 1,10,12 | 2,30,7 | 3,9,9", want: "[a b q]", options: Options{Keep: []string{"q"}}},
		{rows: "dataset,p,f1 | s,1,0.5 | s,2,0.25 | t,1,1 | t,2,0.75", want: "[1 2]", options: Options{Method: []string{"p"}}},
	} {
		if sheet, err := read(t, tt.rows, tt.options); err != nil || fmt.Sprint(sheet.Methods) != tt.want {
			t.Errorf("%s gives %v, %v", tt.rows, sheet, err)
		}
	}
}

func TestUnclearTablesAreRefused(t *testing.T) {
	for rows, want := range map[string]string{
		"dataset,p,f1 | s,0.5,0.5 | s,2,0.25 | t,0.5,1 | t,2,0.75":       "rows 2 and 3 are both for s;",
		"u,v,f1 | s,a,0.5 | s,b,0.25 | t,b,1 | t,a,0.75":                 option.Method.Error(),
		"dataset,model,f1 | s,a,0.5 | s,a,0.25 | t,b,1":                  "both for s and a;",
		"dataset,model,f1,auc | s,a,0.5,1 | s,b,0.25,0.5 | t,b,1,1":      option.Score.Error(),
		"dataset,model,f1 | s,a,0.5 | s,,0.25 | t,b,1":                   "row 3, column 2 (model)",
		"dataset,a,b,c | s,0.5,0.2,0.5 or so | t,0.7,0.1,0.6*":           "row 2, column 4 (c)",
		"dataset,a,b,c | s,0.5,0.2,OOM | t,0.7,0.1,OOM | u,0.1,0.2,0.75": `"OOM" is not a finite score`,
		"dataset,a,a | s,0.5,0.2 | t,0.7,0.1":                            "same name",
		"dataset,a | s,0.5 | t,0.7":                                      "two or more methods",
		"dataset,a,b | s,0.5,0.2 | t,,0.1":                               "a has the most gaps",
	} {
		if _, err := read(t, rows, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives the error %v, want %q", rows, err, want)
		}
	}
}
