package store

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/jmoiron/sqlx"

	"whichnorm/internal/sys/disk"
)

// Blobs above this size are files, which are written once. One in the database is
// written to its log too, and synced.
const maxInlineBlob = 256 << 10

// unfinished ends the name of a file that is still being written.
const unfinished = ".tmp"

// ErrLostBlob reports a blob that is missing or no longer matches its digest.
var ErrLostBlob = errors.New("a stored output is missing or damaged")

// Digest is the SHA-256 of some bytes, in hexadecimal.
type Digest string

func Sum(data []byte) Digest {
	sum := sha256.Sum256(data)
	return Digest(hex.EncodeToString(sum[:]))
}

// Blob identifies a stored output.
type Blob struct {
	Digest Digest
	Size   int64
	// Derived marks an output that has no stored bytes. Its digest is of its task's key and its port.
	Derived bool
}

func (b Blob) isFile() bool { return b.Size > maxInlineBlob && !b.Derived }

// BlobDir returns the folder of the blobs that are files, each named by its digest.
func (s *Store) BlobDir() string { return s.path + ".blobs" }

func (s *Store) blobPath(b Blob) string { return filepath.Join(s.BlobDir(), string(b.Digest)) }

// ReadBlob returns a blob's bytes, checked against its digest.
func (s *Store) ReadBlob(b Blob) ([]byte, error) {
	var data []byte
	var err error
	if b.isFile() {
		data, err = os.ReadFile(s.blobPath(b))
	} else {
		err = s.db.Get(&data, `SELECT data FROM blobs WHERE digest = ?`, b.Digest)
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, sql.ErrNoRows) || err == nil && Sum(data) != b.Digest {
		return nil, ErrLostBlob
	}
	return data, err
}

// looksLost finds a file that is gone or was changed. It reads only one whose time is
// not the recorded one, as after an edit or a copy.
func (s *Store) looksLost(b Blob, modified int64) (lost, touched bool) {
	info, err := os.Stat(s.blobPath(b))
	if err != nil || info.Size() != b.Size {
		return true, false
	}
	touched = info.ModTime().UnixNano() != modified
	return touched && s.checkFile(b) != nil, touched
}

// checkFile is ReadBlob for a file whose bytes are not wanted.
func (s *Store) checkFile(b Blob) error {
	file, err := os.Open(s.blobPath(b))
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err = io.Copy(hash, file); err == nil && Digest(hex.EncodeToString(hash.Sum(nil))) != b.Digest {
		return ErrLostBlob
	}
	return err
}

// markWhole records, in every output that shares a blob, that it is as it should be.
func (s *Store) markWhole(tx *sqlx.Tx, b Blob) error {
	var modified int64
	if b.isFile() {
		info, err := os.Stat(s.blobPath(b))
		if errors.Is(err, fs.ErrNotExist) { // Another command has dropped it since.
			return nil
		} else if err != nil {
			return err
		}
		modified = info.ModTime().UnixNano()
	}
	_, err := tx.Exec(`UPDATE outputs SET modified = ?1, missing = NULL WHERE digest = ?2 AND (modified != ?1 OR missing IS NOT NULL)`, modified, b.Digest)
	return err
}

// folderMode lets those into the folder of blobs who may read the database.
func (s *Store) folderMode() fs.FileMode { return s.mode | s.mode&0o444>>2 }

// draftBlob identifies data and, if it is to be a file, writes that under a temporary
// name. It does not sync: what a power cut damages, ReadBlob detects.
func (s *Store) draftBlob(data []byte) (b Blob, draft string, err error) {
	b.Size = int64(len(data))
	if !b.isFile() {
		b.Digest = Sum(data)
		return b, "", nil
	}
	if err := os.MkdirAll(s.BlobDir(), s.folderMode()); err != nil {
		return b, "", err
	}
	digest := make(chan Digest, 1)
	go func() { digest <- Sum(data) }()
	draft = filepath.Join(s.BlobDir(), rand.Text()+unfinished)
	err = s.writeDraft(draft, data)
	b.Digest = <-digest
	return b, draft, err
}

func (s *Store) writeDraft(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, s.mode)
	if err != nil {
		return err
	}
	disk.CopyAccess(s.path, path)
	_, err = file.Write(data)
	return cmp.Or(err, file.Close())
}
