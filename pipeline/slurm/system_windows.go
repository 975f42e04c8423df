package slurm

import "os/exec"

const Supported = false

func shield(*exec.Cmd) {}
