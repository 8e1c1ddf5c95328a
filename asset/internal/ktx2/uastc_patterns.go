package ktx2

import (
	"strings"

	"github.com/keel/keel/internal/data/bc7"
)

// pattern shares a UASTC block's texels among its subsets. Each is one of BC7's partitions,
// with the subsets renumbered or merged.
type pattern struct {
	subsets   [16]uint8
	anchors   uint16 // A bit for the first texel of each subset, whose weight has no top bit.
	partition bc7.Partition
	sources   [3]uint8 // The subset that each of the partition's takes its endpoints from.
}

// newPattern takes BC7's number for a partition, its rows, the sources, and its anchors after texel 0.
func newPattern(number int, rows, sources string, anchors ...uint8) pattern {
	p := pattern{partition: bc7.Partition{Number: number}}
	copy(p.partition.Anchors[1:], anchors)
	for i := range sources {
		p.sources[i] = sources[i] - '0'
	}
	var seen [3]bool
	for t, digit := range strings.ReplaceAll(rows, " ", "") {
		subset := p.sources[digit-'0']
		p.partition.Subsets[t], p.subsets[t] = uint8(digit-'0'), subset
		if !seen[subset] {
			p.anchors |= 1 << t
		}
		seen[subset] = true
	}
	return p
}

var (
	whole = []pattern{newPattern(0, "0000 0000 0000 0000", "0")}
	// wholeAsTwo is for BC7's mode 3, which has the finest endpoints but no form with one subset.
	wholeAsTwo = []pattern{newPattern(0, "0011 0011 0011 0011", "00", 15)}
)

var twoSubsets = []pattern{
	newPattern(0, "0011 0011 0011 0011", "01", 15),
	newPattern(1, "0001 0001 0001 0001", "01", 15),
	newPattern(2, "0111 0111 0111 0111", "10", 15),
	newPattern(3, "0001 0011 0011 0111", "01", 15),
	newPattern(4, "0000 0001 0001 0011", "10", 15),
	newPattern(5, "0011 0111 0111 1111", "01", 15),
	newPattern(6, "0001 0011 0111 1111", "10", 15),
	newPattern(7, "0000 0001 0011 0111", "10", 15),
	newPattern(8, "0000 0000 0001 0011", "01", 15),
	newPattern(9, "0011 0111 1111 1111", "10", 15),
	newPattern(10, "0000 0001 0111 1111", "01", 15),
	newPattern(11, "0000 0000 0001 0111", "10", 15),
	newPattern(12, "0001 0111 1111 1111", "10", 15),
	newPattern(13, "0000 0000 1111 1111", "10", 15),
	newPattern(14, "0000 1111 1111 1111", "01", 15),
	newPattern(15, "0000 0000 0000 1111", "10", 15),
	newPattern(17, "0111 0001 0000 0000", "10", 2),
	newPattern(18, "0000 0000 1000 1110", "10", 8),
	newPattern(19, "0111 0011 0001 0000", "01", 2),
	newPattern(20, "0011 0001 0000 0000", "01", 2),
	newPattern(21, "0000 1000 1100 1110", "01", 8),
	newPattern(22, "0000 0000 1000 1100", "10", 8),
	newPattern(23, "0111 0011 0011 0001", "10", 15),
	newPattern(24, "0011 0001 0001 0000", "01", 2),
	newPattern(25, "0000 1000 1000 1100", "10", 8),
	newPattern(26, "0110 0110 0110 0110", "01", 2),
	newPattern(29, "0000 1111 1111 0000", "10", 8),
	newPattern(32, "0101 0101 0101 0101", "10", 15),
	newPattern(33, "0000 1111 0000 1111", "10", 15),
	newPattern(52, "0110 1100 1001 0011", "10", 15),
}

var threeSubsets = []pattern{
	newPattern(4, "0000 0000 1122 1122", "012", 8, 15),
	newPattern(8, "0000 0000 1111 2222", "102", 8, 15),
	newPattern(9, "0000 1111 1111 2222", "102", 8, 15),
	newPattern(10, "0000 1111 2222 2222", "120", 6, 15),
	newPattern(11, "0012 0012 0012 0012", "120", 6, 15),
	newPattern(12, "0112 0112 0112 0112", "012", 6, 15),
	newPattern(13, "0122 0122 0122 0122", "021", 5, 15),
	newPattern(20, "0111 0111 0222 0222", "201", 3, 15),
	newPattern(35, "0120 0120 0120 0120", "201", 5, 10),
	newPattern(36, "0000 1111 2222 0000", "102", 6, 10),
	newPattern(57, "0022 0011 0011 0022", "012", 10, 15),
}

var twoSubsetsAsThree = []pattern{
	newPattern(10, "0000 1111 2222 2222", "010", 6, 15),
	newPattern(11, "0012 0012 0012 0012", "010", 6, 15),
	newPattern(0, "0011 0011 0221 2222", "100", 3, 15),
	newPattern(2, "0000 2001 2211 2211", "010", 15, 8),
	newPattern(8, "0000 0000 1111 2222", "101", 8, 15),
	newPattern(13, "0122 0122 0122 0122", "010", 5, 15),
	newPattern(1, "0001 0011 2211 2221", "011", 3, 8),
	newPattern(33, "0222 0022 0012 0011", "011", 15, 3),
	newPattern(40, "0011 1122 2200 0011", "100", 15, 6),
	newPattern(20, "0111 0111 0222 0222", "010", 3, 15),
	newPattern(21, "0001 0001 2221 2221", "001", 3, 8),
	newPattern(58, "0022 1122 1122 0022", "100", 8, 15),
	newPattern(3, "0222 0022 0011 0111", "001", 15, 3),
	newPattern(32, "0000 0002 1122 1222", "011", 8, 15),
	newPattern(59, "0000 0000 0000 2112", "110", 13, 15),
	newPattern(34, "0011 0012 0022 0222", "100", 3, 15),
	newPattern(20, "0111 0111 0222 0222", "110", 3, 15),
	newPattern(14, "0011 0112 1122 1222", "010", 3, 15),
	newPattern(31, "0000 2000 2211 2221", "100", 15, 8),
}
