package panel

// studioRoutes let any member draft and cancel, and an owner change what the studio costs or is told.
func (p *panel) studioRoutes() routes {
	return routes{
		"GET /studio":                    p.member(p.showStudio),
		"POST /studio":                   p.member(submit(p.startDraft, p.showStudio)),
		"GET /studio/runs/{id}":          &watcher{panel: p, await: (*watcher).awaitRun},
		"POST /studio/runs/{id}/cancel":  p.member(submit(p.cancelRun, p.showRun)),
		"POST /studio/runs/{id}/again":   p.member(submit(p.runAgain, p.showRun)),
		"POST /studio/runs/{id}/propose": p.member(submit(p.proposeVersion, p.showRun)),

		"GET /studio/chain":   p.member(p.showChain),
		"POST /studio/chain":  p.owner(submit(p.saveChain, p.showChain)),
		"GET /studio/limits":  p.member(p.showLimits),
		"POST /studio/limits": p.owner(submit(p.saveLimits, p.showLimits)),

		"GET /studio/stages":                       p.member(p.showStages),
		"POST /studio/stages":                      p.owner(submit(p.addStage, p.showStages)),
		"GET /studio/stages/{name}":                p.member(p.showStage),
		"POST /studio/stages/{name}":               p.owner(submit(p.saveStage, p.showStage)),
		"POST /studio/stages/{name}/remove":        p.owner(submit(p.removeStage, p.showStage)),
		"POST /studio/stages/{name}/accounts/{id}": p.owner(submit(p.saveAccountInstruction, p.showStage)),

		"GET /studio/providers":              p.member(p.showProviders),
		"POST /studio/providers":             p.owner(submit(p.addProvider, p.showProviders)),
		"POST /studio/providers/{id}":        p.owner(submit(p.saveProvider, p.showProviders)),
		"POST /studio/providers/{id}/remove": p.owner(submit(p.removeProvider, p.showProviders)),
	}
}
