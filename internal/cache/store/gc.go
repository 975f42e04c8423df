package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jmoiron/sqlx"
)

// Retention says which runs to keep.
type Retention struct {
	Complete int      // How many of each study's latest complete runs.
	Abandon  bool     // Keep nothing for the sake of resuming.
	Forget   []string // Studies to keep nothing of. A name without a scope stands for all that have it.
	Whole    []string // Studies whose runs add to each other, and are all kept.
}

// Garbage is what no kept run needs.
type Garbage struct {
	Runs, Tasks, Blobs int
	Studies            []DroppedRuns
	Bytes              int64 // Of the blobs.
	Resumable          int   // Studies whose latest run is unfinished, and is kept.
	Printing           int   // Runs that are kept since their commands have not ended.
	runs, tasks        string
	files              []string
}

// DroppedRuns are the runs that one study loses.
type DroppedRuns struct {
	Study, Name string
	Numbers     string // Such as "1, 4".
	All         bool
}

// keptRuns takes the fields of a Retention, and the protected runs. A killed run has no links, so it keeps all
// of its study's earlier runs too: it may have been using their tasks.
const keptRuns = `WITH aged AS (
		SELECT *, sum(complete) OVER later - complete AS newer FROM runs
		WINDOW later AS (PARTITION BY study ORDER BY id DESC)),
	unfinished AS (SELECT * FROM aged WHERE NOT complete AND newer = 0 AND NOT ?2),
	kept AS (SELECT id, study FROM aged WHERE id IN (SELECT value FROM json_each(?5)) OR NOT EXISTS (SELECT 1 FROM json_each(?3) WHERE value IN (name, ` + longName + `)) AND (
		complete AND newer < ?1 OR id IN (SELECT run FROM current_runs) OR name IN (SELECT value FROM json_each(?4))
		OR id IN (SELECT id FROM unfinished) OR study IN (SELECT study FROM unfinished WHERE ended IS NULL))),
	resumable AS (SELECT * FROM kept WHERE id IN (SELECT id FROM unfinished)),
	needed AS (SELECT task_id FROM run_tasks WHERE run IN (SELECT id FROM kept)
		UNION SELECT id FROM tasks WHERE run IN (SELECT id FROM resumable)) `

// FindGarbage changes nothing.
func (s *Store) FindGarbage(keep Retention) (g Garbage, err error) {
	for _, study := range keep.Forget {
		var known bool
		if err := s.db.Get(&known, `SELECT EXISTS (SELECT 1 FROM runs WHERE ? IN (name, `+longName+`))`, study); err != nil || !known {
			return g, cmp.Or(fault(err), fmt.Errorf("no study %q is stored; whichnorm sql 'SELECT DISTINCT study FROM runs' lists them", study))
		}
	}
	protected, stale := s.commandLocks()
	g.Printing, g.files = len(protected), stale
	err = s.db.QueryRow(keptRuns+`SELECT r.*, t.*, (SELECT count(DISTINCT study) FROM resumable)
		FROM (SELECT count(*), json_group_array(id) FROM runs WHERE id NOT IN (SELECT id FROM kept)) r,
		     (SELECT count(*), json_group_array(id) FROM tasks WHERE id NOT IN needed) t`,
		keep.Complete, keep.Abandon, jsonList(keep.Forget), jsonList(keep.Whole), jsonList(protected)).Scan(&g.Runs, &g.runs, &g.Tasks, &g.tasks, &g.Resumable)
	if err != nil {
		return g, fault(err)
	}
	const wanted = `SELECT digest FROM outputs WHERE missing IS NOT 'evicted' AND task_id NOT IN (SELECT value FROM json_each(?))`
	var digests []string
	if err := cmp.Or(
		s.db.Select(&g.Studies, `SELECT study, name, group_concat(id, ', ' ORDER BY id) AS numbers, count(*) = (SELECT count(*) FROM runs WHERE study = r.study) AS "all"
			FROM runs r WHERE id IN (SELECT value FROM json_each(?)) GROUP BY study ORDER BY study`, g.runs),
		s.db.QueryRow(`SELECT count(*), coalesce(sum(length(data)), 0) FROM blobs WHERE digest NOT IN (`+wanted+`)`, g.tasks).Scan(&g.Blobs, &g.Bytes),
		s.db.Select(&digests, wanted+` AND size > ?`, g.tasks, maxInlineBlob),
	); err != nil {
		return g, fault(err)
	}
	return g, s.findFiles(&g, digests)
}

// findFiles passes over files that whichnorm would not have made.
func (s *Store) findFiles(g *Garbage, wanted []string) error {
	entries, err := os.ReadDir(s.BlobDir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	keep := make(map[string]bool)
	for _, digest := range wanted {
		keep[digest] = true
	}
	for _, entry := range entries {
		digest, notHex := hex.DecodeString(entry.Name())
		ours := notHex == nil && len(digest) == sha256.Size || strings.HasSuffix(entry.Name(), unfinished)
		if info, gone := entry.Info(); gone == nil && ours && !keep[entry.Name()] && !entry.IsDir() {
			g.files = append(g.files, filepath.Join(s.BlobDir(), entry.Name()))
			g.Blobs, g.Bytes = g.Blobs+1, g.Bytes+info.Size()
		}
	}
	return err
}

// Drop removes garbage that the only writer found, and gives the space back.
func (s *Store) Drop(g Garbage) error {
	// The files go first, since a full disk may have no room for the transaction.
	for _, file := range g.files {
		if err := os.RemoveAll(file); err != nil {
			return err
		}
	}
	err := s.transact(func(tx *sqlx.Tx) error {
		_, err := tx.Exec(`DELETE FROM runs WHERE id IN (SELECT value FROM json_each(?));
			DELETE FROM tasks WHERE id IN (SELECT value FROM json_each(?));
			DELETE FROM blobs WHERE digest NOT IN (SELECT digest FROM outputs WHERE missing IS NOT 'evicted')`, g.runs, g.tasks)
		for _, study := range g.Studies {
			err = cmp.Or(err, nameStudies(tx, study.Name))
		}
		return err
	})
	var free int
	if err = cmp.Or(err, s.db.Get(&free, `PRAGMA freelist_count`)); err != nil || free == 0 {
		return err
	}
	if _, err := s.db.Exec(`VACUUM`); err != nil {
		return fmt.Errorf("the garbage is dropped and later runs will reuse its space, but the file could not be made smaller: %w", err)
	}
	return nil
}
