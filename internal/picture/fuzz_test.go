package picture

import "testing"

func FuzzFit(f *testing.F) {
	for _, sample := range samples() {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, data []byte) { wantFittedOrRefused(t, data) })
}
