package cook

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/keel/keel/internal/base/inputfile"
)

// The file stays after a cook: were it removed, two cooks could each lock a file of that name.
const lockName = ".lock"

// lockFolder waits until no other cook has the folder. The lock ends with the process at the latest.
func lockFolder(ctx context.Context, folder string, progress io.Writer) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(folder, lockName), flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		if progress != nil {
			_, _ = fmt.Fprintf(progress, "waiting for another cook to finish with %s\n", folder)
		}
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: cannot lock it for writing: %w", folder, inputfile.Cause(err))
	}
	return lock, nil
}
