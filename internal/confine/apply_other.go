//go:build !linux

package confine

func thisSystem() system { return system{} }

func (s system) apply(policy Policy) (Support, error) { return s.support(policy, openSockets{}), nil }
