package clock

import (
	"testing"
	"time"
)

func TestTheClockMovesInSmallStepsAndAllocatesNothing(t *testing.T) {
	least := time.Hour
	for range 1000 {
		start, step := Now(), time.Duration(0)
		for step == 0 {
			step = Since(start)
		}
		least = min(least, step)
	}
	if least < 0 || least > 100*time.Microsecond {
		t.Errorf("its least step is %v", least)
	}
	if n := testing.AllocsPerRun(10, func() { least = Since(Now()) }); n != 0 {
		t.Errorf("it allocates %v times", n)
	}
}

func TestTheClockKeepsPaceWithGos(t *testing.T) {
	const pause, tick = 100 * time.Millisecond, 16 * time.Millisecond
	outer, start := time.Now(), Now()
	time.Sleep(pause)
	if got, most := Since(start), time.Since(outer); got < pause-tick || got > most+tick {
		t.Errorf("it counted %v of %v", got, most)
	}
}
