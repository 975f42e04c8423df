package store

import "github.com/jmoiron/sqlx"

const now = `strftime('%Y-%m-%dT%H:%M:%fZ')`

// Link records what a run called a task, and how it came by the result.
type Link struct {
	Stage   string  `db:"stage"`
	Name    string  `db:"name"`
	TaskID  int64   `db:"task_id"`
	Dataset string  `db:"dataset"`
	Scaling string  `db:"scaling"`
	Variant string  `db:"variant"`
	Cached  bool    `db:"cached"`
	Seconds float64 `db:"seconds"`
	Reason  *string `db:"reason"`
}

// BeginRun records that a run of a study has started, and returns its number.
func (s *Store) BeginRun(study, version string, seed uint64) (run int64, err error) {
	err = s.transact(func(tx *sqlx.Tx) error {
		return tx.Get(&run, `INSERT INTO runs (study, version, seed, started) VALUES (?, ?, ?, `+now+`) RETURNING id`, study, version, int64(seed))
	})
	return run, err
}

// EndRun links a run to the tasks that it finished, which shows them in the views.
func (s *Store) EndRun(run int64, links []Link, complete bool) error {
	return s.transact(func(tx *sqlx.Tx) error {
		if err := insertRows(tx, "run_tasks", "run", run, links); err != nil {
			return err
		}
		_, err := tx.Exec(`UPDATE runs SET ended = `+now+`, complete = ? WHERE id = ?`, complete, run)
		return err
	})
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
