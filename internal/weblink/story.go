package weblink

import (
	"slices"
	"strings"
)

// Parameters that only say how a reader arrived. Names such as "ref", "source"
// and "id" are absent on purpose: some sites select content with them.
var (
	trackingPrefixes = []string{"utm_", "mtm_", "hsa_", "wt.mc_"}
	trackingNames    = strings.Fields(`
		fbclid mibextid igshid igsh fb_action_ids fb_action_types fb_ref fb_source
		gclid gclsrc dclid gbraid wbraid gad_source gad_campaignid srsltid _ga _gl
		msclkid twclid ttclid yclid ysclid li_fat_id ref_src
		mc_cid mc_eid mkt_tok _hsenc _hsmi __hsfp __hssc __hstc hsctatracking
		vero_id vero_conv oly_anon_id oly_enc_id ck_subscriber_id ml_subscriber ml_subscriber_hash
		wt_mc wt_zmc wtmc xtor s_kwcid _openstat
		pk_campaign pk_kwd pk_keyword pk_source pk_medium pk_content pk_cid
		at_medium at_campaign ns_campaign ns_mchannel ns_source ns_linkname ns_fee
		guccounter guce_referrer guce_referrer_sig`)
)

// StoryKey returns a string that is equal for two addresses of the same story.
// Beyond what Normalize does, it ignores the scheme, "www.", a trailing slash,
// tracking parameters and the order of the others. A fragment counts only when
// it is a route ("#!" or "#/"), so pass the address as it was written: Normalize
// drops routes too. The key is not an address. What Normalize refuses is its own key.
func StoryKey(address string) string {
	address = strings.TrimSpace(address)
	normal, err := Normalize(address)
	if err != nil {
		return address
	}
	_, key, _ := strings.Cut(normal, "://")
	key = withoutTracking(strings.TrimPrefix(key, "www."))

	_, fragment, _ := strings.Cut(address, "#")
	if strings.HasPrefix(fragment, "!") || strings.HasPrefix(fragment, "/") {
		if route := withoutTracking(escape(strings.TrimLeft(fragment, "!/"))); route != "" {
			key += "#" + route
		}
	}
	return key
}

// Anchor gives the fragment of an address if it may name one entry of a page, as in a
// changelog. It is empty for a fragment that only tracks, or leads to the comments.
func Anchor(address string) string {
	_, fragment, _ := strings.Cut(strings.TrimSpace(address), "#")
	if lower := strings.ToLower(fragment); strings.Contains(lower, "=") || strings.HasPrefix(lower, "tk.") || slices.Contains(commonAnchors, lower) {
		return ""
	}
	return fragment
}

var commonAnchors = []string{"top", "main", "content", "more", "comments", "respond"}

// withoutTracking tidies "path?query". It works on the escaped text, since
// url.ParseQuery drops pairs that it dislikes and so would merge stories.
func withoutTracking(target string) string {
	path, query, _ := strings.Cut(target, "?")
	path = strings.TrimSuffix(path, "/")
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		// After a semicolon may come another parameter, one that matters.
		return pair == "" || isTracking(parameterName(pair)) && !strings.Contains(pair, ";")
	})
	if len(kept) == 0 {
		return path
	}
	// Stable, because the order of a repeated parameter's values can matter.
	slices.SortStableFunc(kept, func(a, b string) int { return strings.Compare(parameterName(a), parameterName(b)) })
	return path + "?" + strings.Join(kept, "&")
}

func parameterName(pair string) string {
	name, _, _ := strings.Cut(pair, "=")
	return name
}

func isTracking(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains(trackingNames, name) ||
		slices.ContainsFunc(trackingPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
