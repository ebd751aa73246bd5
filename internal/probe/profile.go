package probe

import (
	"bytes"
	"context"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/pendra/pendra/internal/refusal"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

// Profile samples the CPU only while its caller waits.
func (*Server) Profile(ctx context.Context, request *pendrav1.ProfileRequest) (*pendrav1.ProfileResponse, error) {
	var profile bytes.Buffer
	if request.GetMilliseconds() == 0 {
		runtime.GC() // The heap's profile is as of the last collection.
		err := pprof.WriteHeapProfile(&profile)
		return &pendrav1.ProfileResponse{Profile: profile.Bytes()}, err
	}
	if pprof.StartCPUProfile(&profile) != nil {
		return nil, refusal.New(refusal.Conflict, "", "This service's CPU is already being profiled. Wait until that ends.")
	}
	select {
	case <-time.After(time.Duration(request.GetMilliseconds()) * time.Millisecond):
	case <-ctx.Done():
	}
	pprof.StopCPUProfile()
	return &pendrav1.ProfileResponse{Profile: profile.Bytes()}, ctx.Err()
}
