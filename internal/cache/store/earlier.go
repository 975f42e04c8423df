package store

// KeysHolding returns the keys of a stage's tasks whose manifests hold a text, the latest first.
func (s *Store) KeysHolding(stage, text string) (keys []Digest, err error) {
	err = s.db.Select(&keys, `SELECT key FROM tasks WHERE stage = ? AND instr(manifest, ?) ORDER BY id DESC`, stage, text)
	return keys, fault(err)
}
