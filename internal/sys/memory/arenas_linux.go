package memory

// SQLite makes this a cgo program, for each of whose threads glibc reserves 64 MiB of
// address space. Under a ulimit -v of 1 GB, threads then fail to start. The setting has
// to precede Go's first threads, so it cannot be made from an init function.

/*
#include <malloc.h>

__attribute__((constructor)) static void share_one_arena(void) {
#ifdef M_ARENA_MAX
	mallopt(M_ARENA_MAX, 1);
#endif
}
*/
import "C"
