package store

import (
	"encoding/json"

	"github.com/jmoiron/sqlx"
)

const now = `strftime('%Y-%m-%dT%H:%M:%fZ')`

// Link records what a run called a task, and how it came by the result.
type Link struct {
	Stage   string  `db:"stage"`
	Name    string  `db:"name"`
	TaskID  int64   `db:"task_id"`
	Dataset string  `db:"dataset"`
	Scaling string  `db:"scaling"`
	Variant string  `db:"variant"`
	Alias   string  `db:"alias"`
	Cached  bool    `db:"cached"`
	Seconds float64 `db:"seconds"`
	Reason  *string `db:"reason"`
}

// Call is the command line of a run, from which its graph can be built again.
type Call struct {
	Arguments []string `json:"arguments"`
	Folder    string   `json:"folder"` // As seen from the database's.
	// Choices holds the flags that shaped the result, less those that name a file.
	Choices []string `json:"choices,omitempty"`
}

// Study identifies the runs that replace each other in the views. Of the studies with
// one name, that which last completed a run goes by it, and the others by "name (scope)".
type Study struct {
	Name  string // Such as "compare cells.csv".
	Scope string // What else makes it an analysis of its own, such as a folder or a label.
}

// longName is what a study is called where its name is not enough.
const longName = `name || ' (' || scope || ')'`

// nameStudies sets what the views call the studies that share a name.
func nameStudies(tx *sqlx.Tx, name string) error {
	const title = `iif(scope = (SELECT scope FROM runs WHERE name = ?1 ORDER BY complete DESC, ended IS NULL, id DESC LIMIT 1), name, ` + longName + `)`
	_, err := tx.Exec(`UPDATE runs SET study = `+title+` WHERE name = ?1 AND study <> `+title, name)
	return err
}

// BeginRun records that a run of a study has started, and returns its number.
func (s *Store) BeginRun(study Study, version string, seed uint64, call Call) (run int64, err error) {
	encoded, _ := json.Marshal(call) // Strings always encode.
	err = s.transact(func(tx *sqlx.Tx) error {
		if err := tx.Get(&run, `INSERT INTO runs (study, name, scope, version, seed, call, started) VALUES (?1, ?1, ?2, ?3, ?4, ?5, `+now+`) RETURNING id`,
			study.Name, study.Scope, version, int64(seed), string(encoded)); err != nil {
			return err
		}
		return nameStudies(tx, study.Name)
	})
	return run, err
}

// EndRun links a run to the tasks that it finished, which shows them in the views.
func (s *Store) EndRun(run int64, links []Link, complete bool) error {
	return s.transact(func(tx *sqlx.Tx) error {
		if err := insertRows(tx, "run_tasks", "run", run, links); err != nil {
			return err
		}
		var name string
		if err := tx.Get(&name, `UPDATE runs SET ended = `+now+`, complete = ? WHERE id = ? RETURNING name`, complete, run); err != nil {
			return err
		}
		return nameStudies(tx, name)
	})
}

// StartCheckpoint lets the disk work while the command prints. Whatever this leaves, Close does.
func (s *Store) StartCheckpoint() {
	s.background.Go(func() { s.db.Exec(`PRAGMA wal_checkpoint(PASSIVE)`) })
}

// Run is a run that has ended.
type Run struct {
	ID                int64
	Study, Name       string // As the views call it, and without its scope.
	Version           string
	Call              string // The JSON of a Call.
	Complete, Current bool
}

// Runs returns the runs that have ended, oldest first.
func (s *Store) Runs() (runs []Run, err error) {
	err = s.db.Select(&runs, `SELECT id, study, name, version, call, complete, id IN (SELECT run FROM current_runs) AS "current"
		FROM runs WHERE ended IS NOT NULL ORDER BY id`)
	return runs, fault(err)
}

// RunTask is a task as a run knew it.
type RunTask struct {
	TaskName
	ID       int64
	Dataset  string
	Key      Digest
	Manifest string
	Outputs  string // Their digests, with spaces between.
}

// TasksOf returns the tasks of a run, by stage and name.
func (s *Store) TasksOf(run int64) (tasks []RunTask, err error) {
	err = s.db.Select(&tasks, `SELECT l.stage, l.name, l.dataset, t.id, t.key, t.manifest,
		coalesce((SELECT group_concat(digest, ' ') FROM outputs WHERE task_id = t.id), '') AS outputs
		FROM run_tasks l JOIN tasks t ON t.id = l.task_id WHERE l.run = ? ORDER BY l.stage, l.name`, run)
	return tasks, fault(err)
}

// TaskName identifies a task across the runs of a study.
type TaskName struct{ Stage, Name string }

// PreviousManifests returns what each name last stood for, in a study's runs
// from its latest complete one on.
func (s *Store) PreviousManifests(study string) (map[TaskName]string, error) {
	var rows []struct {
		TaskName
		Manifest string
	}
	err := s.db.Select(&rows, `SELECT l.stage, l.name, t.manifest
		FROM runs r JOIN run_tasks l ON l.run = r.id JOIN tasks t ON t.id = l.task_id
		WHERE r.study = ?1 AND r.id >= (SELECT run FROM current_runs WHERE study = ?1) ORDER BY r.id`, study)
	manifests := make(map[TaskName]string, len(rows))
	for _, row := range rows {
		manifests[row.TaskName] = row.Manifest
	}
	return manifests, err
}
