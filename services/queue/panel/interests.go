package panel

import (
	"strconv"

	"github.com/pendra/pendra/services/queue/steering"
)

func (p *panel) showInterests(v *visit) error {
	present, err := p.Steering.Interests(v.ctx(), v.Team)
	if err != nil {
		return err
	}
	overtaken := v.problem != nil && v.postedInterests().Version != present.Version
	return v.show(interestsPage(v, present, overtaken))
}

func (p *panel) saveInterests(v *visit) error {
	return v.finish(p.Steering.SetInterests(v.ctx(), v.Actor, v.postedInterests()), "/interests", saved)
}

func (v *visit) postedInterests() steering.Interests {
	// What is not a number reads as the first version, so it overwrites nobody's work.
	version, _ := strconv.ParseInt(v.posted("version"), 10, 32)
	return steering.Interests{
		Sectors: v.posted("sectors"), Topics: v.posted("topics"), Audience: v.posted("audience"), Avoid: v.posted("avoid"),
		Version: int32(version),
	}
}
