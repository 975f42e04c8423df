package store

import (
	"errors"
	"io/fs"
	"os"

	"github.com/jmoiron/sqlx"

	"whichnorm/internal/sys/disk"
)

// CacheBytes is how much of the blobs that can be computed again a store keeps.
const CacheBytes = 1 << 30

// evictable lists the blobs past the first ?1 bytes, counting those of current runs first
// and then from the last used. It spares those of the run ?2 and of runs that may still go
// on. Shards and the outputs of the stage ?3 neither count nor go.
const evictable = `WITH unfinished AS (
		SELECT id FROM runs r WHERE NOT complete AND NOT EXISTS (SELECT 1 FROM runs WHERE study = r.study AND complete AND id > r.id)),
	uses AS (
		SELECT id AS task_id, run FROM tasks UNION ALL SELECT task_id, run FROM run_tasks),
	kept AS (
		SELECT digest, size, max(u.run IN (SELECT run FROM current_runs)) AS current, max(u.run) AS last,
			max(u.run = ?2 OR u.run IN unfinished) AS spared
		FROM uses u JOIN outputs USING (task_id) JOIN tasks t ON t.id = task_id
		WHERE NOT derived AND missing IS NULL GROUP BY digest HAVING NOT max(t.subtask OR t.stage = ?3)),
	summed AS (
		SELECT *, sum(size) OVER (ORDER BY spared DESC, current DESC, last DESC, digest) AS total FROM kept)
	SELECT digest, size FROM summed WHERE total > ?1 AND NOT spared`

// Evict drops the oldest blobs beyond a limit, other than a run's own and those of the stage
// that downloads. Tasks and their rows stay, and a task runs again only if its blob is read.
// So this is safe beside other commands.
func (s *Store) Evict(limit, run int64, downloads string) error {
	var atMost int64
	if err := s.db.Get(&atMost, `SELECT coalesce(sum(size), 0) FROM outputs WHERE NOT derived AND missing IS NULL`); err != nil || atMost <= limit {
		return fault(err)
	}
	return s.dropBlobs(func(tx *sqlx.Tx) (blobs []Blob, err error) {
		if err := tx.Select(&blobs, evictable, limit, run, downloads); err != nil {
			return nil, err
		}
		for _, b := range blobs {
			if _, err := tx.Exec(`UPDATE outputs SET missing = 'evicted' WHERE digest = ?`, b.Digest); err != nil {
				return nil, err
			}
		}
		return blobs, nil
	})
}

// dropBlobs commits disown, and then deletes those of its blobs that no output has. A
// kill between the two leaves only garbage. The second step is a transaction too, since
// Commit puts files in place within one, and another command may just have stored an equal blob.
func (s *Store) dropBlobs(disown func(tx *sqlx.Tx) ([]Blob, error)) error {
	var blobs []Blob
	err := s.transact(func(tx *sqlx.Tx) (err error) {
		blobs, err = disown(tx)
		return err
	})
	if err != nil || len(blobs) == 0 {
		return err
	}
	return s.transact(func(tx *sqlx.Tx) error {
		for _, b := range blobs {
			wanted, err := isWanted(tx, b)
			switch {
			case err != nil || wanted:
			case b.isFile():
				err = os.Remove(s.blobPath(b))
			default:
				_, err = tx.Exec(`DELETE FROM blobs WHERE digest = ?`, b.Digest)
			}
			if err != nil && !errors.Is(err, fs.ErrNotExist) && !disk.InUse(err) { // gc takes one that is being read.
				return err
			}
		}
		return nil
	})
}

// isWanted reports whether some output counts on a blob being there.
func isWanted(db sqlx.Queryer, b Blob) (wanted bool, err error) {
	err = sqlx.Get(db, &wanted, `SELECT EXISTS (SELECT 1 FROM outputs WHERE digest = ? AND missing IS NULL)`, b.Digest)
	return wanted, err
}
