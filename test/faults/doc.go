// Package faults holds only tests. They build the real binary, edit and rebuild its
// source, signal it, starve it and damage its files, and check that it stays right.
package faults
