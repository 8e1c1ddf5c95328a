// Package benchmarks measures how well Keel holds a frame rate, and reports on it.
//
// docs/reference/benchmarks.md describes the workload, the report and the gate.
package benchmarks
