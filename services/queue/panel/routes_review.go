package panel

// reviewRoutes are those of the queue and its proposals.
func (p *panel) reviewRoutes() routes {
	return routes{
		"GET /{$}":                        p.member(p.showQueue),
		"POST /changes":                   &watcher{panel: p, await: (*watcher).awaitChanges},
		"GET /proposals/new":              p.member(p.showComposer),
		"POST /proposals/new":             p.member(submit(p.writePost, p.showComposer)),
		"POST /proposals/count":           p.member(p.countText),
		"POST /proposals/reject":          p.member(submit(p.rejectChosen, p.showRefusedChoice)),
		"GET /proposals/{id}":             p.member(p.showProposal),
		"GET /proposals/{id}/edit":        p.member(p.showEditor),
		"POST /proposals/{id}/approve":    p.member(submit(p.approve, p.showRefusedDecision)),
		"POST /proposals/{id}/reschedule": p.member(submit(p.reschedule, p.showRefusedDecision)),
		"POST /proposals/{id}/edit":       p.member(submit(p.edit, p.showRefusedDecision)),
		"POST /proposals/{id}/article":    p.member(submit(p.editArticle, p.showEditor)),
		"POST /proposals/{id}/reject":     p.member(submit(p.reject, p.showRefusedDecision)),
		"POST /proposals/{id}/undo":       p.member(submit(p.undo, p.showRefusedDecision)),
		"POST /proposals/{id}/confirm":    p.member(submit(p.confirm, p.showRefusedDecision)),
		"POST /proposals/{id}/stop":       p.member(submit(p.stop, p.showRefusedDecision)),
		"POST /proposals/{id}/send-again": p.member(submit(p.sendAgain, p.showRefusedDecision)),
		"GET /images/{hash}":              p.member(p.serveImage),
	}
}
