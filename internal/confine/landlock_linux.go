package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

const timeZones = "/usr/share/zoneinfo"

// configs restrict all that each ABI version can. The library's best-effort mode would not say what it left out.
var configs = []landlock.Config{
	1: landlock.V1, landlock.V2, landlock.V3, landlock.V4, landlock.V5, landlock.V6,
	landlock.V7, landlock.V8, landlock.V9, landlock.V10, landlock.V11,
}

func landlockVersion() (version int, switchedOff bool) {
	version, err := ll.LandlockGetABIVersion()
	if err != nil {
		return 0, errors.Is(err, unix.EOPNOTSUPP)
	}
	// Without this fix, threads of one process cannot signal each other, and the library refuses to scope signals.
	const threadSignalsFix = 1 << 1
	if fixes, err := ll.LandlockGetErrata(); err != nil || fixes&threadSignalsFix == 0 {
		version = min(version, signalsABI-1)
	}
	return min(version, len(configs)-1), false
}

func (s system) applyLandlock(policy Policy) error {
	config, rules, err := s.ruleset(policy)
	if err != nil {
		return err
	}
	return config.Restrict(rules...)
}

func (s system) ruleset(policy Policy) (landlock.Config, []landlock.Rule, error) {
	config := configs[s.landlock]
	rules, err := s.pathRules(policy)
	if err != nil {
		return config, nil, err
	}
	switch {
	case !policy.limitsTCP():
		config.HandledAccessNet &^= ll.AccessNetConnectTCP
	case s.landlock >= portsABI:
		rules = append(rules, s.tcpRules(policy)...)
	}
	if policy.Names && s.landlock >= udpABI {
		// Sending binds the socket to port 0, which is one that the kernel picks.
		rules = append(rules, landlock.ConnectSendUDP(s.dns.port), landlock.BindUDP(0))
	}
	return config, rules, nil
}

func (s system) pathRules(policy Policy) ([]landlock.Rule, error) {
	var rules []landlock.Rule
	for _, path := range policy.ReadFiles {
		switch rule, err := readRule(path); {
		case err == nil:
			rules = append(rules, rule)
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, unix.ENOTDIR):
			return nil, unreachable(err)
		}
	}

	systemPaths := []string{timeZones}
	if policy.Names {
		systemPaths = append(systemPaths, s.dns.paths()...)
	}
	for _, path := range systemPaths {
		if rule, err := readRule(path); err == nil {
			rules = append(rules, rule)
		}
	}

	// Checked on every version, so that a wrong policy does not wait for a newer kernel to fail.
	for _, path := range policy.Sockets {
		if _, err := os.Stat(path); err != nil {
			return nil, unreachable(err)
		}
		if s.landlock >= socketsABI {
			rules = append(rules, landlock.PathAccess(ll.AccessFSResolveUnix, path))
		}
	}
	return rules, nil
}

// readRule stands in for the library's RODirs and ROFiles, which also allow running programs.
func readRule(path string) (landlock.Rule, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	access := landlock.AccessFSSet(ll.AccessFSReadFile)
	if info.IsDir() {
		access |= ll.AccessFSReadDir
	}
	return landlock.PathAccess(access, path).IgnoreIfMissing(), nil
}

func unreachable(err error) error {
	if errors.Is(err, fs.ErrPermission) && os.Geteuid() == 0 {
		return fmt.Errorf("%w (a confined root cannot enter another user's private folder)", err)
	}
	return err
}

// tcpRules has one rule for each allowed port, since Landlock knows neither ranges nor exceptions.
func (s system) tcpRules(policy Policy) []landlock.Rule {
	allowed := make([]bool, math.MaxUint16+1)
	if policy.AllPorts {
		for port := range allowed {
			allowed[port] = true
		}
		for _, port := range policy.AllPortsBut {
			allowed[port] = false
		}
	}
	for _, port := range policy.Ports {
		allowed[port] = true
	}
	if policy.Names {
		allowed[s.dns.port] = true
	}

	var rules []landlock.Rule
	for port, ok := range allowed {
		if ok {
			rules = append(rules, landlock.ConnectTCP(uint16(port)))
		}
	}
	return rules
}
