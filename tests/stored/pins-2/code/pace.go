package pace

import "time"

const step = 2 * time.Second

func NextWait(attempt int) time.Duration {
	return time.Duration(attempt) * step
}
