package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/jmoiron/sqlx"
)

// Problem is one thing wrong with a store.
type Problem struct {
	Subject, Text string
	Blob          Digest // Set if computing this blob again would put it right.
}

// Audit is what Verify found.
type Audit struct {
	Tasks, Blobs int
	Absent       int // Blobs that are recorded as lost, evicted or omitted, which is no problem.
	Problems     []Problem
}

// Verify checks the database's structure, each task's key and each blob's digest. It
// changes nothing, and may run beside a writer.
func (s *Store) Verify(ctx context.Context) (a Audit, err error) {
	var complaints []string
	if err := s.db.SelectContext(ctx, &complaints, `SELECT * FROM pragma_integrity_check WHERE integrity_check != 'ok'
		UNION ALL SELECT printf('%d rows of %s refer to rows of %s that are gone', count(*), "table", parent)
		FROM pragma_foreign_key_check GROUP BY "table", parent`); err != nil {
		return a, fault(err)
	}
	for _, complaint := range complaints {
		a.Problems = append(a.Problems, Problem{Subject: "database", Text: complaint})
	}
	if len(a.Problems) > 0 {
		return a, nil
	}
	return a, fault(cmp.Or(s.verifyKeys(ctx, &a), s.verifyBlobs(ctx, &a)))
}

// omittedManifest stands for one that results.db.example leaves out, to stay small.
const omittedManifest = "{}"

// taskTitle names the task t as its latest run did.
const taskTitle = `t.stage || coalesce((SELECT ' ' || name FROM run_tasks WHERE task_id = t.id ORDER BY run DESC LIMIT 1), '')`

func (s *Store) verifyKeys(ctx context.Context, a *Audit) error {
	rows, err := s.db.QueryContext(ctx, `SELECT key, manifest, `+taskTitle+` FROM tasks t`)
	if err != nil {
		return err
	}
	defer rows.Close()
	for ; rows.Next(); a.Tasks++ {
		var key Digest
		var manifest []byte
		var title string
		if err := rows.Scan(&key, &manifest, &title); err != nil {
			return err
		}
		if Sum(manifest) != key && string(manifest) != omittedManifest {
			a.Problems = append(a.Problems, Problem{Subject: title, Text: "its manifest does not give its key"})
		}
	}
	return rows.Err()
}

func (s *Store) verifyBlobs(ctx context.Context, a *Audit) error {
	var blobs []struct {
		Blob
		Title, Port string
		Absent      bool
	}
	err := s.db.SelectContext(ctx, &blobs, `SELECT digest, size, port, `+taskTitle+` AS title, min(missing IS NOT NULL) AS absent
		FROM outputs JOIN tasks t ON t.id = task_id WHERE NOT derived GROUP BY digest ORDER BY title, port`)
	if err != nil {
		return err
	}
	for _, b := range blobs {
		if b.Absent {
			a.Absent++
			continue
		}
		a.Blobs++
		damage := s.checkBlob(b.Blob)
		if damage == nil && ctx.Err() == nil {
			continue
		}
		wanted, err := isWanted(s.db, b.Blob) // A running writer may have dropped it since.
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		if !errors.Is(damage, ErrLostBlob) && !errors.Is(damage, fs.ErrNotExist) {
			return damage
		} else if wanted {
			a.Problems = append(a.Problems, Problem{b.Title, fmt.Sprintf("its output %q is missing or damaged (blob %.12s)", b.Port, b.Digest), b.Digest})
		}
	}
	return nil
}

func (s *Store) checkBlob(b Blob) error {
	if b.isFile() {
		return s.checkFile(b)
	}
	_, err := s.ReadBlob(b)
	return err
}

// MarkLost makes the next run that has these blobs' tasks compute them again, even
// if no task reads them. No result row changes.
func (s *Store) MarkLost(blobs []Digest) error {
	return s.transact(func(tx *sqlx.Tx) error {
		_, err := tx.Exec(`UPDATE outputs SET missing = 'lost' WHERE digest IN (SELECT value FROM json_each(?))`, jsonList(blobs))
		return err
	})
}
