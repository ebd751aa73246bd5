package panel

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pendra/pendra/services/queue/audit"
)

var auditFilters = []struct {
	filter audit.Filter
	title  string
}{{"", "Everything"}, {audit.Changes, "Decisions and changes"}, {audit.Refusals, "Refusals"}, {audit.Calls, "Tool calls"}}

// proposalActions are those whose subject has a page.
var proposalActions = map[string]bool{
	"propose_post": true, "approve": true, "edit": true, "reject": true, "undo": true,
	"confirm": true, "stop": true, "send_again": true, "publish": true, "return_late": true,
}

type auditView struct {
	filter  audit.Filter
	entries []audit.Entry
	next    string
	days    int
}

func auditAddress(filter audit.Filter) string { return withQuery("/audit", "show", string(filter)) }

func (p *panel) showAudit(v *visit) (err error) {
	view := auditView{filter: audit.Filter(v.query("show"))}
	if view.entries, view.next, err = p.Audit.Page(v.ctx(), v.Team, view.filter, v.query("cursor")); err != nil {
		return err
	}
	if view.days, err = p.Audit.Retention(v.ctx(), v.Team); err != nil {
		return err
	}
	return v.show(auditPage(v, view))
}

func (p *panel) saveRetention(v *visit) error {
	days, _ := strconv.Atoi(strings.TrimSpace(v.posted("days"))) // What is no number is refused as 0 is.
	return v.finish(p.Audit.SetRetention(v.ctx(), v.Actor, days), "/audit", saved)
}

// actorOf says who is behind an entry, and through what.
func actorOf(e audit.Entry) (who, through string) {
	switch e.Via {
	case "mcp":
		return cmp.Or(e.Role, "An agent"), "with the key " + e.KeyName
	case "cli":
		return "The operator", "on the command line"
	case "panel":
		return e.Username, "in the panel"
	default:
		return "Pendra", ""
	}
}
