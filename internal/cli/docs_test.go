package cli

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"whichnorm/internal/sys/sharedtest"
)

const exampleDatabase = "results.db.example"

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	programCall = regexp.MustCompile(`(^|&& )(bin/)?whichnorm `)
	paperStudy  = regexp.MustCompile(`whichnorm run (norms|concentration|exponent|stylometry|lorentzian|reduction)\b`)
	comment     = regexp.MustCompile(`\s+# .*`)
)

// manualPages returns the text of each page by its path in the checkout.
func manualPages(t *testing.T) map[string]string {
	root := sharedtest.Root(t)
	paths, _ := filepath.Glob(filepath.Join(root, "docs", "*", "*.md")) // The pattern is well formed.
	pages := make(map[string]string)
	for _, path := range append(paths, filepath.Join(root, "README.md"), filepath.Join(root, "CHANGELOG.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[strings.TrimPrefix(path, root+"/")] = string(text)
	}
	return pages
}

// TestManualExamples follows each page's fenced blocks in order, in a folder of its own.
//
//	sh, or none   each line that calls whichnorm or sqlite3 must succeed
//	console       each "$ " line must print what follows it, where "..." is any lines;
//	              "$ cat FILE" supplies that file
//	sql           each paragraph must give rows on the example database
//	toml          must be a study that status accepts
func TestManualExamples(t *testing.T) {
	for path, text := range manualPages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			folder := exampleFolder(t.TempDir())
			folder.fill(t)
			for _, block := range fencedBlock.FindAllStringSubmatch(text, -1) {
				switch language, body := block[1], block[2]; {
				case strings.HasPrefix(body, "$ "):
					folder.checkSession(t, body)
				case language == "sql":
					t.Run("sql", func(t *testing.T) { folder.checkSQL(t, body) })
				case language == "toml":
					folder.write(t, "block.toml", body)
					folder.run(t, "whichnorm status block.toml")
				default:
					for line := range strings.Lines(body) {
						if programCall.MatchString(line) || strings.HasPrefix(line, "sqlite3 ") {
							t.Run("command", func(t *testing.T) { folder.run(t, line) })
						}
					}
				}
			}
		})
	}
}

// An exampleFolder is where one page's examples run.
type exampleFolder string

func (f exampleFolder) path(name string) string { return filepath.Join(string(f), name) }

func (f exampleFolder) write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(f.path(name)), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(f.path(name), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// run gives a line to the shell, and returns all that it printed. Every call gets
// a mirror, so none reaches the network.
func (f exampleFolder) run(t *testing.T, line string) string {
	t.Helper()
	line = comment.ReplaceAllString(strings.TrimSpace(line), "")
	line = programCall.ReplaceAllString(line, "${1}whichnorm ")
	mirror := string(f)
	if strings.Contains(line, "whichnorm fetch ") {
		mirror = sharedtest.Path(t, "mirror")
	}
	if strings.Contains(line, "--executor slurm") {
		line += " --help" // Parses the flags, and submits nothing.
	} else {
		line = paperStudy.ReplaceAllString(line, "whichnorm status $1") // These have tests of their own.
	}
	if _, err := exec.LookPath("sqlite3"); err != nil && strings.HasPrefix(line, "sqlite3 ") {
		sharedtest.Missing(t, "sqlite3")
	}
	if strings.Contains(line, exampleDatabase) {
		f.copyExampleDatabase(t)
	}
	if strings.Contains(line, "attribute english") {
		if err := os.Symlink(sharedtest.Path(t, "novels"), f.path("english")); err != nil {
			t.Fatal(err)
		}
	}
	shell := exec.CommandContext(t.Context(), "sh", "-c", `whichnorm() { command whichnorm "$@" --mirror "$MIRROR"; }; `+line)
	shell.Dir, shell.Env = string(f), append(os.Environ(), "MIRROR="+mirror)
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Errorf("%s: %v\n%s", line, err, output)
	}
	return string(output)
}

func (f exampleFolder) copyExampleDatabase(t *testing.T) {
	if _, err := os.Stat(f.path(exampleDatabase)); err == nil {
		return
	}
	content, err := os.ReadFile(filepath.Join(sharedtest.Root(t), exampleDatabase))
	if err != nil {
		sharedtest.Missing(t, exampleDatabase)
	}
	f.write(t, exampleDatabase, string(content))
}

func (f exampleFolder) checkSession(t *testing.T, body string) {
	for _, step := range strings.Split("\n"+body, "\n$ ")[1:] {
		line, shown, _ := strings.Cut(step, "\n")
		if name, ok := strings.CutPrefix(line, "cat "); ok {
			f.write(t, name, shown+"\n")
			continue
		}
		t.Run("output", func(t *testing.T) {
			pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)+"\n"), `\.\.\.`+"\n", `(?:.*\n)*`)
			if got := strings.TrimSpace(f.run(t, line)) + "\n"; !regexp.MustCompile("^" + pattern + "$").MatchString(got) {
				t.Errorf("%s printed\n%s\nbut the page shows\n%s", line, got, shown)
			}
		})
	}
}

func (f exampleFolder) checkSQL(t *testing.T, body string) {
	if strings.Contains(body, "CREATE TABLE") || strings.Contains(body, "CREATE VIEW") {
		f.checkMigration(t, body)
		return
	}
	for query := range strings.SplitSeq(body, "\n\n") {
		f.write(t, "query.sql", query)
		call := "whichnorm report query.sql --db " + exampleDatabase
		if rows := f.run(t, call+" --format csv 2>/dev/null"); strings.Count(rows, "\n") < 2 {
			t.Errorf("no rows from\n%s", query)
		}
		if strings.Contains(query, "[figure]") {
			f.run(t, call+" --plot query.svg")
		}
	}
}

func (f exampleFolder) checkMigration(t *testing.T, script string) {
	f.run(t, "whichnorm dim cells.csv --db migrated.db")
	db, err := sql.Open("sqlite3", f.path("migrated.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(script); err != nil {
		t.Fatal(err)
	}
	for _, view := range regexp.MustCompile(`CREATE VIEW (\w+)`).FindAllStringSubmatch(script, -1) {
		f.run(t, fmt.Sprintf("whichnorm sql 'SELECT * FROM %s' --db migrated.db", view[1]))
	}
}

func TestManualLinks(t *testing.T) {
	pages, root := manualPages(t), sharedtest.Root(t)
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for path, text := range pages {
		for _, match := range link.FindAllStringSubmatch(fencedBlock.ReplaceAllString(text, ""), -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(filepath.Join(root, target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", path, target)
			} else if match[2] != "" && !slices.Contains(headingAnchors(pages[target]), match[2]) {
				t.Errorf("%s links to #%s, which is no heading of %s", path, match[2], target)
			}
		}
		if strings.HasPrefix(path, "docs") && !strings.Contains(pages["README.md"], "("+path+")") {
			t.Errorf("README.md does not link to %s", path)
		}
	}
}

// headingAnchors names a page's headings as GitHub does.
func headingAnchors(text string) (anchors []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN_ -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(fencedBlock.ReplaceAllString(text, ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}

func TestManualShowsEveryCommand(t *testing.T) {
	var examples strings.Builder
	for _, text := range manualPages(t) {
		examples.WriteString(strings.Join(fencedBlock.FindAllString(text, -1), "\n"))
	}
	for _, command := range newApp().root().Commands() {
		if !command.Hidden && !regexp.MustCompile(`whichnorm `+command.Name()+`\b`).MatchString(examples.String()) {
			t.Errorf("no page has an example of whichnorm %s", command.Name())
		}
	}
}
