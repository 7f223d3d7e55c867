package gate

import "testing"

func TestGate(t *testing.T) {
	t.Run("opens at dawn", func(t *testing.T) {})
	t.Run("windows", func(t *testing.T) { t.Skip() })
}

func TestToll(t *testing.T) {
	for _, size := range []string{"car", "bus"} {
		t.Run(size, func(t *testing.T) {
			if size == "bus" {
				t.Fail()
			}
		})
	}
}

func TestFerry(t *testing.T) {
	t.Run("windows", func(t *testing.T) { t.Skip() })
}
