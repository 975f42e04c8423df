package store

import (
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Blobs above this size are files, which keeps the database and its log small.
const maxInlineBlob = 1 << 20

// ErrLostBlob reports a blob that is missing or no longer matches its digest.
var ErrLostBlob = errors.New("a stored output is missing or damaged")

// Digest is the SHA-256 of some bytes, in hexadecimal.
type Digest string

// Sum returns the digest of data.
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

// looksLost finds a deleted or truncated file without reading it.
func (s *Store) looksLost(b Blob) bool {
	if !b.isFile() {
		return false
	}
	info, err := os.Stat(s.blobPath(b))
	return err != nil || info.Size() != b.Size
}

// putBlob identifies data, and writes it if it is to be a file. It does not sync:
// what a power cut damages, ReadBlob detects.
func (s *Store) putBlob(data []byte) (Blob, error) {
	b := Blob{Size: int64(len(data))}
	if !b.isFile() {
		b.Digest = Sum(data)
		return b, nil
	}
	if err := os.MkdirAll(s.BlobDir(), 0o777); err != nil {
		return b, err
	}
	digest := make(chan Digest, 1)
	go func() { digest <- Sum(data) }()
	temporary := filepath.Join(s.BlobDir(), rand.Text()+".tmp")
	err := os.WriteFile(temporary, data, 0o666)
	if b.Digest = <-digest; err == nil {
		err = os.Rename(temporary, s.blobPath(b))
	}
	if err != nil {
		os.Remove(temporary)
	}
	return b, err
}
