package knn

// Join returns lists that take query q's from parts[partOf[q]]. The parts have the
// same queries, distance and depth. The result answers no one problem, so it serves
// Nearest and Voters, and not Ballots.
func Join(parts []*Lists, partOf []uint8) *Lists {
	l := newLists(parts[0].Distance, parts[0].Depth, len(partOf))
	l.tieStart = make([]uint32, 1, len(partOf)+1)
	for query, part := range partOf {
		copy(l.nearest[query*l.Depth:][:l.Depth], parts[part].nearest[query*l.Depth:])
		l.ties = append(l.ties, parts[part].tiesOf(query)...)
		l.tieStart = append(l.tieStart, uint32(len(l.ties)))
	}
	return l
}
