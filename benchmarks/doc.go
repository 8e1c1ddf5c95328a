// Package benchmarks measures how well Keel holds a frame rate, and reports on it.
package benchmarks
