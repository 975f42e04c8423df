//go:build unix

package slurm

import (
	"os/exec"
	"syscall"
)

// Supported says whether Slurm runs on this kind of system.
const Supported = true

// shield keeps the terminal's Ctrl-C from a program.
func shield(program *exec.Cmd) { program.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
