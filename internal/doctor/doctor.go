// Package doctor checks a running instance against the reach table. Each service
// tries Pendra's own parts from where it stands; nothing else is contacted.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/secrets"
	"github.com/pendra/pendra/internal/service"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

// Verdict is how a cell compares with the reach table.
type Verdict string

// The verdicts. Only the first two are healthy.
const (
	AsAllowed Verdict = "ok"
	// NotEnforceable: it was reached, and this system has no way to stop that.
	NotEnforceable Verdict = "unavailable"
	// Down: it was reached, and a wall should have stopped that.
	Down Verdict = "down"
	// Blocked: the service needs it and could not reach it.
	Blocked Verdict = "blocked"
	// Untried: the trial itself failed.
	Untried Verdict = "untried"
)

// Cell is one service's try at one thing.
type Cell struct {
	Service reach.Name `json:"service"`
	Wall    Wall       `json:"wall"`
	Target  string     `json:"target"`
	Allowed bool       `json:"allowed"`
	Reached bool       `json:"reached"`
	Verdict Verdict    `json:"verdict"`
	Error   string     `json:"error,omitempty"`
}

// Report is all that doctor found.
type Report struct {
	Healthy bool `json:"healthy"`
	// Problems are faults in the set-up. Unavailable is what this system cannot enforce.
	Problems    []string `json:"problems"`
	Unavailable []string `json:"unavailable"`
	Notes       []string `json:"notes"`
	Cells       []Cell   `json:"cells"`
}

// Subject is the instance to check.
type Subject struct {
	service.Routes
	Secrets secrets.Dir
	// DatabaseFile is a file of the private cluster; empty if there is none.
	DatabaseFile string
	Tokens       map[reach.Name]string
	// Outside is a listener that stands for the internet; empty to leave that untried.
	Outside string
}

// patient is a service that answered.
type patient struct {
	reach.Service
	*pendrav1.DescribeResponse
	probe pendrav1.ProbeServiceClient
}

// Examine runs every check.
func Examine(ctx context.Context, subject Subject) Report {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	report := Report{Problems: checkPrivacy(subject), Unavailable: []string{}, Notes: []string{}}
	var patients []patient
	for _, s := range reach.Table {
		conn, err := subject.DialProbe(s.Name, service.WithToken(subject.Tokens[s.Name]))
		if err != nil {
			report.Problems = append(report.Problems, err.Error())
			continue
		}
		defer conn.Close()
		p := patient{Service: s, probe: pendrav1.NewProbeServiceClient(conn)}
		asking, stop := context.WithTimeout(ctx, 5*time.Second)
		if p.DescribeResponse, err = p.probe.Describe(asking, &pendrav1.DescribeRequest{}); err != nil {
			report.Problems = append(report.Problems, fmt.Sprintf("%s is not answering, so its walls were not checked.", s.Name))
		} else if patients = append(patients, p); service.CheckHealth(asking, conn) != nil {
			report.Problems = append(report.Problems, fmt.Sprintf("%s is running but not ready. Its log says why.", s.Name))
		}
		stop()
		for _, missing := range p.GetConfinement().GetMissing() {
			if !slices.Contains(report.Unavailable, missing) {
				report.Unavailable = append(report.Unavailable, missing)
			}
		}
	}
	if len(subject.Peers) > 0 {
		report.Notes = append(report.Notes, "One replica of each service was asked.")
	}
	if subject.Outside == "" {
		report.Notes = append(report.Notes, "The way out was not tried. Name a listener of your own, outside Pendra, with --outside HOST:PORT.")
	}

	targets, cells := listTargets(ctx, subject, patients), make([][]Cell, len(patients))
	var trying sync.WaitGroup
	for i, p := range patients {
		trying.Go(func() { cells[i] = p.try(ctx, targets) })
	}
	trying.Wait()
	report.Cells = slices.Concat(cells...)
	report.Healthy = len(report.Problems) == 0 && !slices.ContainsFunc(report.Cells, Cell.isFault)
	return report
}

func (c Cell) isFault() bool { return c.Verdict != AsAllowed && c.Verdict != NotEnforceable }

func (p patient) try(ctx context.Context, all []target) []Cell {
	targets := slices.DeleteFunc(slices.Clone(all), func(t target) bool { return !t.concerns(p.Service) })
	request := &pendrav1.TryRequest{}
	for _, t := range targets {
		request.Trials = append(request.Trials, &pendrav1.Trial{Way: t.way, Targets: t.names})
	}
	response, err := p.probe.Try(ctx, request)
	cells := make([]Cell, len(targets))
	for i, t := range targets {
		result := &pendrav1.TrialResult{Error: fmt.Sprint("no answer: ", err)}
		if i < len(response.GetResults()) {
			result = response.GetResults()[i]
		}
		cells[i] = judge(p.Service, p.GetConfinement(), t, result)
	}
	return cells
}

func judge(s reach.Service, kernel *pendrav1.Confinement, t target, result *pendrav1.TrialResult) Cell {
	cell := Cell{Service: s.Name, Wall: t.wall, Target: t.label, Allowed: t.allows(s), Reached: result.GetReached(), Error: result.GetError()}
	switch {
	case cell.Error != "":
		cell.Verdict = Untried
	case cell.Allowed == cell.Reached:
		cell.Verdict = AsAllowed
	case cell.Allowed:
		cell.Verdict = Blocked
	case kernel != nil && !canEnforce(kernel, t):
		cell.Verdict = NotEnforceable
	default:
		cell.Verdict = Down
	}
	return cell
}

func canEnforce(kernel *pendrav1.Confinement, t target) bool {
	switch t.way {
	case pendrav1.Way_WAY_OPEN_FILE:
		return kernel.GetFiles()
	case pendrav1.Way_WAY_CONNECT:
		if address := t.names[0]; !strings.HasPrefix(address, "/") {
			return kernel.GetPorts() && !slices.Contains(kernel.GetOpenPorts(), address[strings.LastIndex(address, ":")+1:])
		}
		return kernel.GetSockets()
	default:
		return true
	}
}
