// Whichnorm tells which distance nearest-neighbour methods should use on your
// data, and whether the difference is real.
package main

import "whichnorm/internal/cli"

func main() { cli.Main() }
