package confine

import (
	"fmt"
	"time"
)

func thisSystem() system {
	s := system{
		linux:   true,
		seccomp: hasSeccomp(),
		dns:     dnsSetup{config: resolvConf, runDir: "/run", port: 53},
	}
	s.landlock, s.landlockOff = landlockVersion()
	return s
}

func (s system) apply(policy Policy) (Support, error) {
	support := s.support(policy, findOpenSockets())
	_ = time.Local.String() // reads the local zone while that is possible
	if policy.Names {
		prepareNames()
	}
	// Capabilities go first, so that a path which only they could reach is an error now and not later.
	if err := dropCapabilities(); err != nil {
		return Support{}, fmt.Errorf("drop capabilities: %w", err)
	}
	if s.landlock > 0 {
		if err := s.applyLandlock(policy); err != nil {
			return Support{}, fmt.Errorf("apply the Landlock rules: %w", err)
		}
	}
	if s.seccomp {
		if err := applySeccomp(policy); err != nil {
			return Support{}, fmt.Errorf("apply the seccomp filter: %w", err)
		}
	}
	return support, nil
}
