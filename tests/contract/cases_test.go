package contract

import (
	"strings"
	"testing"

	"github.com/pendra/pendra/internal/contract"
)

// toolCase is what the sweeps need to know of a tool. Every tool must have one.
type toolCase struct {
	// roles are the initials in the product's table of tools, written here a second time on purpose.
	roles string
	valid func(*world) args
	// shows is text that the valid call's result must hold; "" means the world's mark.
	shows string
	// invalid is the JSON of a request that is refused, with a code and for a field.
	// It is empty for a tool whose request has no field to get wrong.
	invalid, code, field string
	// stranger is the refusal that another team gets for the valid call; "" if it just sees nothing.
	stranger string
}

func none(*world) args { return args{} }

func ownAccount(w *world) args { return args{"account": w.mark} }

const invalidParameter, unknownID = "INVALID_PARAMETER", "01900000-0000-7000-8000-000000000000"

var cases = map[string]toolCase{
	"get_interest_profile": {roles: "SCWA", valid: none},
	"list_sources":         {roles: "SA", valid: none, invalid: `{"limit":51}`, code: invalidParameter, field: "limit"},
	"fetch_feed": {
		roles: "S", valid: func(w *world) args { return args{"url": w.feedURL()} },
		invalid: `{}`, code: invalidParameter, field: "url", stranger: "SOURCE_NOT_APPROVED",
	},
	"scan_sources": {roles: "S", valid: none, invalid: `{"cursor":"nonsense"}`, code: invalidParameter, field: "cursor"},
	"web_search": {
		roles: "S", valid: func(*world) args { return args{"query": "news", "age": "week"} },
		invalid: `{"query":"news","age":"decade"}`, code: invalidParameter, field: "age", stranger: "NOT_CONFIGURED",
	},
	"read_page": {
		roles: "S", valid: func(w *world) args { return args{"url": w.site.URL + "/page"} },
		invalid: `{"url":"file:///etc/passwd"}`, code: invalidParameter, field: "url", stranger: "FORBIDDEN",
	},
	"save_finding": {
		roles: "S", valid: func(*world) args {
			return args{"url": "https://example.com/new", "title": "New", "summary": "A new story."}
		},
		shows: `"applied":true`, invalid: `{"url":"https://example.com/","title":"` + strings.Repeat("é", 501) + `","summary":"s"}`, code: "TOO_LONG", field: "title",
	},
	"list_findings": {roles: "CW", valid: none, invalid: `{"date":"2027-02-30"}`, code: invalidParameter, field: "date"},
	"get_finding": {
		roles: "CW", valid: func(w *world) args { return args{"findingId": w.findingID} },
		invalid: `{"findingId":"7"}`, code: invalidParameter, field: "findingId", stranger: "NOT_FOUND",
	},
	"score_finding": {
		roles: "C", valid: func(w *world) args { return args{"findingId": w.findingID, "score": 0, "reason": "Old news."} },
		shows: `"applied":true`, invalid: `{"findingId":"` + unknownID + `","score":5,"reason":" "}`, code: invalidParameter, field: "reason",
		stranger: "NOT_FOUND",
	},
	"list_past_posts":        {roles: "CWA", valid: none, invalid: `{"query":"!&|"}`, code: invalidParameter, field: "query"},
	"list_rejections":        {roles: "CWR", valid: none, invalid: `{"account":"no such"}`, code: invalidParameter, field: "account"},
	"list_accounts":          {roles: "WRAO", valid: none, invalid: `{"limit":0}`, code: invalidParameter, field: "limit"},
	"get_setup_status":       {roles: "O", valid: none, invalid: `{"limit":51}`, code: invalidParameter, field: "limit"},
	"get_workspace_scaffold": {roles: "O", valid: none, invalid: `{"language":"de"}`, code: invalidParameter, field: "language"},
	"get_account_profile":    {roles: "WR", valid: ownAccount, invalid: `{}`, code: "ACCOUNT_AMBIGUOUS", field: "account", stranger: "NOT_FOUND"},
	"get_style_profile":      {roles: "WA", valid: ownAccount, invalid: `{"account":"other"}`, code: "NOT_FOUND", field: "account", stranger: "NOT_FOUND"},
	"list_proposals":         {roles: "WR", valid: none, invalid: `{"state":"Sent"}`, code: invalidParameter, field: "state"},
	"list_providers":         {roles: "O", valid: none, invalid: `{"limit":51}`, code: invalidParameter, field: "limit"},
	"list_studio_stages":     {roles: "O", valid: none, invalid: `{"cursor":"nonsense"}`, code: invalidParameter, field: "cursor"},
	"propose_studio_draft": {
		roles: "O", valid: func(w *world) args { return args{"account": w.mark, "brief": "Second", "stages": []string{"draft"}} },
		invalid: `{"brief":" "}`, code: invalidParameter, field: "brief", stranger: "NOT_FOUND",
	},
	"get_studio_draft": {
		roles: "O", valid: func(w *world) args { return args{"draftId": w.draftID} },
		invalid: `{"draftId":"` + unknownID + `"}`, code: "NOT_FOUND", field: "draftId", stranger: "NOT_FOUND",
	},
	"propose_from_studio": {
		roles: "O", valid: func(w *world) args { return args{"draftId": w.draftID} },
		invalid: `{}`, code: invalidParameter, field: "draftId", stranger: "NOT_FOUND",
	},
	"create_upload": {
		roles: "W", valid: none, shows: `"applied":true`, invalid: `{"fileName":"` + strings.Repeat("a", 256) + `"}`, code: "TOO_LONG", field: "fileName",
	},
	"propose_post": {
		roles: "W", valid: func(w *world) args { return args{"account": w.mark, "text": "A new post.", "findingId": w.findingID} },
		shows: `"state":"Pending"`, invalid: `{"account":"feed","text":"a\u0000b"}`, code: invalidParameter, field: "text", stranger: "NOT_FOUND",
	},
	"propose_article": {
		roles: "W", valid: func(w *world) args { return w.article("new") },
		shows: `"state":"Pending"`, invalid: `{"key":"Not/A/Key","title":"t","description":"d","body":"b"}`, code: invalidParameter, field: "key", stranger: "NOT_CONFIGURED",
	},
	"propose_article_update": {
		roles: "W", valid: func(w *world) args { return args{"articleProposalId": w.articleID, "title": "Another title"} },
		shows: `"state":"Pending"`, invalid: `{"articleProposalId":"` + unknownID + `"}`, code: "NOT_FOUND", field: "articleProposalId", stranger: "NOT_FOUND",
	},
	"propose_article_removal": {
		roles: "W", valid: func(w *world) args { return args{"articleProposalId": w.articleID, "reason": "Out of date."} },
		shows: `"state":"Pending"`, invalid: `{"articleProposalId":"` + unknownID + `","reason":" "}`, code: invalidParameter, field: "reason", stranger: "NOT_FOUND",
	},
	"get_article": {
		roles: "W", valid: func(w *world) args { return args{"articleProposalId": w.articleID} }, invalid: `{}`, code: invalidParameter, field: "articleProposalId", stranger: "NOT_FOUND",
	},
	"scan_inbox":         {roles: "R", valid: none, invalid: `{"account":"feed"}`, code: "UNSUPPORTED", field: "account", stranger: "NOT_CONFIGURED"},
	"list_notifications": {roles: "R", valid: func(*world) args { return args{"state": "All"} }, invalid: `{"state":"Unread"}`, code: invalidParameter, field: "state"},
	"get_comment_context": {
		roles: "R", valid: func(w *world) args { return args{"commentId": w.comments[0]} },
		invalid: `{"commentId":"7"}`, code: invalidParameter, field: "commentId", stranger: "NOT_FOUND",
	},
	"propose_comment_reply": {
		roles: "R", valid: func(w *world) args { return args{"commentId": w.comments[0], "text": "Thank you."} },
		shows: `"state":"Pending"`, invalid: `{"commentId":"` + unknownID + `","text":"Hello."}`, code: "NOT_FOUND", field: "commentId", stranger: "NOT_FOUND",
	},
	"flag_comment": {
		roles: "R", valid: func(w *world) args { return args{"commentId": w.comments[1], "reason": "It is rude."} },
		shows: `"state":"Flagged"`, invalid: `{"commentId":"` + unknownID + `","reason":" "}`, code: invalidParameter, field: "reason", stranger: "NOT_FOUND",
	},
	"get_post_stats": {
		roles: "A", valid: func(w *world) args { return args{"proposalId": w.postID} },
		shows: `"rate":0.035`, invalid: `{"proposalId":"7"}`, code: invalidParameter, field: "proposalId", stranger: "NOT_FOUND",
	},
	"update_style_profile": {
		roles: "A", valid: func(*world) args { return args{"account": "feed", "hours": []int{9}, "sampleSize": 1} },
		shows: `"applied":true`, invalid: `{"account":"feed","hours":[24],"sampleSize":1}`, code: invalidParameter, field: "hours[0]", stranger: "UNSUPPORTED",
	},
	"propose_interest_profile": {
		roles: "A", valid: func(*world) args { return args{"topics": []string{"Drills"}, "reason": "They did well."} },
		shows: `"state":"Pending"`, invalid: `{"topics":["a"],"clear":["topics"],"reason":"Both."}`, code: invalidParameter, field: "clear",
	},
	"propose_source": {
		roles: "A", valid: func(*world) args { return args{"url": "https://example.com/rss", "reason": "Often cited."} },
		shows: `"state":"Pending"`, invalid: `{"url":"file:///etc/passwd","reason":"Why not."}`, code: invalidParameter, field: "url",
	},
}

func TestEveryToolHasACase(t *testing.T) {
	for _, tool := range contract.Tools() {
		c, ok := cases[tool.Name]
		if !ok {
			t.Errorf("%s has no entry in cases", tool.Name)
		}
		if ok && c.invalid == "" && tool.Request.Descriptor().Fields().Len() > 0 {
			t.Errorf("%s has no invalid call", tool.Name)
		}
	}
	want(t, "number of cases", len(cases), len(contract.Tools()))
}
