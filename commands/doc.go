// Package commands holds the commands that phaselab adds to the kit's own, one in each file. Main lists them.
package commands
