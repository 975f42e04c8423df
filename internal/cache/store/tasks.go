package store

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/jmoiron/sqlx"

	"whichnorm/internal/sys/disk"
	"whichnorm/pipeline/task"
)

// Task is a finished task.
type Task struct {
	ID      int64
	Outputs map[string]Blob // By port.
	Notes   []string
	Lost    bool // One of its blobs is known to be gone or damaged.
}

// Lookup returns the finished tasks among keys. As a rule it reads no blob.
func (s *Store) Lookup(keys []Digest) (map[Digest]*Task, error) {
	rows, err := s.db.Query(`SELECT t.key, t.id, t.notes, coalesce(o.port, ''), coalesce(o.digest, ''), coalesce(o.size, 0), coalesce(o.derived, 0),
		coalesce(o.modified, 0), coalesce(o.missing, '')
		FROM tasks t LEFT JOIN outputs o ON o.task_id = t.id
		WHERE t.key IN (SELECT value FROM json_each(?))`, jsonList(keys))
	if err != nil {
		return nil, fault(err)
	}
	defer rows.Close()
	found := make(map[Digest]*Task, len(keys))
	var copied []Blob
	for rows.Next() {
		var key Digest
		var id, modified int64
		var notes, port, missing string
		var blob Blob
		if err := rows.Scan(&key, &id, &notes, &port, &blob.Digest, &blob.Size, &blob.Derived, &modified, &missing); err != nil {
			return nil, err
		}
		t := found[key]
		if t == nil {
			t = &Task{ID: id, Outputs: make(map[string]Blob)}
			if notes != "" {
				t.Notes = strings.Split(notes, "\n")
			}
			found[key] = t
		}
		if blob.Digest != "" {
			t.Outputs[port] = blob
		}
		if missing == "lost" {
			t.Lost = true
		} else if blob.isFile() && missing != "evicted" {
			lost, touched := s.looksLost(blob, modified)
			if t.Lost = t.Lost || lost; touched && !lost && s.lock != nil {
				copied = append(copied, blob)
			}
		}
	}
	err = rows.Err()
	for _, blob := range copied {
		err = cmp.Or(err, s.transact(func(tx *sqlx.Tx) error { return s.markWhole(tx, blob) }))
	}
	return found, fault(err)
}

func jsonList[S ~string | int64](keys []S) string {
	list, _ := json.Marshal(append([]S{}, keys...)) // These always encode.
	return string(list)
}

// Finished is a task on its way into the store.
type Finished struct {
	Run      int64
	Stage    string
	Manifest []byte // Its digest is the task's key.
	Subtask  bool
	Outputs  map[string][]byte
	Derived  map[string]int64 // The sizes of the outputs that have no bytes to store.
	Rows     []task.Rows
	Notes    []string
}

// Commit stores a task whole or not at all. If its key is already there, the
// task ran again for a lost blob or in another command, and only its outputs are replaced.
func (s *Store) Commit(f Finished) (*Task, error) {
	t := &Task{Outputs: make(map[string]Blob, len(f.Outputs)), Notes: f.Notes}
	if !s.lock.Locked() {
		if err := s.lock.RLock(); err != nil {
			return nil, err
		}
	}
	drafts := make(map[string]string) // By port.
	defer func() {
		for _, draft := range drafts {
			os.Remove(draft)
		}
	}()
	for port, data := range f.Outputs {
		blob, draft, err := s.draftBlob(data)
		if draft != "" {
			drafts[port] = draft
		}
		if err != nil {
			return nil, fmt.Errorf("storing results in %s: %w", s.BlobDir(), &Fault{err})
		}
		t.Outputs[port] = blob
	}
	for port, size := range f.Derived {
		t.Outputs[port] = Blob{Digest: Sum([]byte(string(Sum(f.Manifest)) + port)), Size: size, Derived: true}
	}
	err := s.transact(func(tx *sqlx.Tx) (err error) {
		if t.ID, err = insertTask(tx, f); err != nil {
			return err
		}
		for port, blob := range t.Outputs {
			if _, err := tx.Exec(`REPLACE INTO outputs (task_id, port, digest, size, derived) VALUES (?, ?, ?, ?, ?)`, t.ID, port, blob.Digest, blob.Size, blob.Derived); err != nil {
				return err
			}
			if blob.isFile() {
				if err := disk.Replace(drafts[port], s.blobPath(blob)); err != nil {
					return err
				}
				delete(drafts, port)
			} else if !blob.Derived {
				if _, err := tx.Exec(`REPLACE INTO blobs VALUES (?, coalesce(?, x''))`, blob.Digest, f.Outputs[port]); err != nil {
					return err
				}
			}
			if err := s.markWhole(tx, blob); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("storing results in %s: %w", s.path, err)
	}
	return t, nil
}

func insertTask(tx *sqlx.Tx, f Finished) (id int64, err error) {
	key := Sum(f.Manifest)
	if err := tx.Get(&id, `SELECT id FROM tasks WHERE key = ?`, key); !errors.Is(err, sql.ErrNoRows) {
		return id, err
	}
	err = tx.Get(&id, `INSERT INTO tasks (key, stage, manifest, run, subtask, notes) VALUES (?, ?, ?, ?, ?, ?) RETURNING id`,
		key, f.Stage, string(f.Manifest), f.Run, f.Subtask, strings.Join(f.Notes, "\n"))
	if err != nil {
		return 0, err
	}
	for _, rows := range f.Rows {
		if err := insertRows(tx, rows.Table, "task_id", id, rows.Slice); err != nil {
			return 0, fmt.Errorf("table %s: %w", rows.Table, err)
		}
	}
	return id, nil
}

// DropSubtasks removes the shards of a task that is done, and the blobs that
// only they used.
func (s *Store) DropSubtasks(keys []Digest) error {
	return s.dropBlobs(func(tx *sqlx.Tx) (blobs []Blob, err error) {
		const chosen = `SELECT id FROM tasks WHERE subtask AND key IN (SELECT value FROM json_each(?))`
		if err = tx.Select(&blobs, `SELECT DISTINCT digest, size FROM outputs WHERE task_id IN (`+chosen+`)`, jsonList(keys)); err == nil {
			_, err = tx.Exec(`DELETE FROM tasks WHERE id IN (`+chosen+`)`, jsonList(keys))
		}
		return blobs, err
	})
}
