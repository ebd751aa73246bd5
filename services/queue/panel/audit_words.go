package panel

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/audit"
	"github.com/pendra/pendra/services/queue/grants"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/upkeep"
)

// viaWords say where a person acted.
var viaWords = say.Titles[store.Via]{
	store.ViaPanel:    say.F("in the panel"),
	store.ViaTelegram: say.F("in Telegram"),
	store.ViaCLI:      say.F("on the command line"),
}

// proposalActions name those whose subject is a proposal. No name says that it worked, since an entry may be a refusal.
var proposalActions = map[string]string{
	"propose_post":             say.Later("Post proposal"),
	"propose_comment_reply":    say.Later("Reply proposal"),
	"propose_source":           say.Later("Source proposal"),
	"propose_interest_profile": say.Later("Interests proposal"),
	"propose_article":          say.Later("Article proposal"),
	"propose_article_update":   say.Later("Article update proposal"),
	"propose_article_removal":  say.Later("Article removal proposal"),
	"propose_from_studio":      say.Later("Proposal from a studio draft"),
	"follow_article":           say.Later("Change that followed its article"),
	"write":                    say.Later("Post written by hand"),
	"approve":                  say.Later("Approval"),
	"edit":                     say.Later("Edit|#the act"),
	"reject":                   say.Later("Rejection"),
	"undo":                     say.Later("Approval taken back"),
	"reschedule":               say.Later("Change of time"),
	"confirm":                  say.Later("Post confirmed as published"),
	"stop":                     say.Later("Sending stopped"),
	"send_again":               say.Later("Approval to send again"),
	"publish":                  say.Later("Sending"),
	"hold_in_doubt":            say.Later("Approval taken back, since another copy may have published it"),
	"return_late":              say.Later("Late post returned to the queue"),
}

var otherActions = map[string]string{
	"connect":              say.Later("Agent connection"),
	"get_interest_profile": say.Later("Reading the interests"),
	"list_sources":         say.Later("Listing the sources"),
	"fetch_feed":           say.Later("Reading a source"),
	"scan_sources":         say.Later("Scanning the sources"),
	"web_search":           say.Later("Web search"),
	"read_page":            say.Later("Reading a web page"),
	"save_finding":         say.Later("Saving a finding"),
	"list_findings":        say.Later("Listing the findings"),
	"get_finding":          say.Later("Reading a finding"),
	"score_finding":        say.Later("Scoring a finding"),
	"list_past_posts":      say.Later("Listing past posts"),
	"list_rejections":      say.Later("Listing the rejections"),
	"list_accounts":        say.Later("Listing the accounts"),
	"get_account_profile":  say.Later("Reading an account’s limits"),
	"get_style_profile":    say.Later("Reading an account’s style"),
	"list_proposals":       say.Later("Listing the proposals"),
	"create_upload":        say.Later("Image upload"),
	"get_article":          say.Later("Reading an article"),
	"scan_inbox":           say.Later("Collecting comments"),
	"list_notifications":   say.Later("Listing the comments"),
	"get_comment_context":  say.Later("Reading a comment"),
	"flag_comment":         say.Later("Flagging a comment"),
	"get_post_stats":       say.Later("Reading a post’s figures"),
	"update_style_profile": say.Later("Storing an account’s style"),

	"list_providers":       say.Later("Listing the model providers"),
	"list_studio_stages":   say.Later("Listing the studio’s stages"),
	"propose_studio_draft": say.Later("Studio draft"),
	"get_studio_draft":     say.Later("Reading a studio draft"),
	"start_draft":          say.Later("Studio draft"),
	"run_stage_again":      say.Later("Stage run again"),
	"cancel_run":           say.Later("Run cancelled"),
	"start_chain":          say.Later("Daily chain started"),
	"set_chain_on":         say.Later("Daily chain saved, switched on"),
	"set_chain_off":        say.Later("Daily chain saved, switched off"),
	"set_studio_limits":    say.Later("Studio’s limits changed"),
	"set_provider":         say.Later("Model provider saved"),
	"remove_provider":      say.Later("Model provider removed"),
	"set_stage":            say.Later("Stage saved"),
	"remove_stage":         say.Later("Stage removed"),

	"dismiss_comment":      say.Later("Comment left unanswered"),
	"reopen_comment":       say.Later("Comment opened again"),
	"set_mailbox":          say.Later("Mailbox saved"),
	"test_mailbox":         say.Later("Mailbox tested"),
	"remove_mailbox":       say.Later("Mailbox removed"),
	"type_figures":         say.Later("Figures typed in"),
	"remove_figures":       say.Later("Typed figures removed"),
	"start_buying_figures": say.Later("Paid figures switched on"),
	"stop_buying_figures":  say.Later("Paid figures switched off"),

	"add_account":       say.Later("Account added"),
	"rename_account":    say.Later("Account renamed"),
	"remove_account":    say.Later("Account removed"),
	"pause_account":     say.Later("Account paused"),
	"connect_account":   say.Later("Account connected"),
	"sign_out_account":  say.Later("Account signed out by its platform"),
	"set_account_mode":  say.Later("Account’s mode changed"),
	"set_account_slots": say.Later("Weekly slots changed"),

	"add_sources":          say.Later("Sources added"),
	"remove_source":        say.Later("Source removed"),
	"set_interest_profile": say.Later("Interests changed"),
	"set_search_provider":  say.Later("Search provider changed"),
	"create_key":           say.Later("Key created"),
	"revoke_key":           say.Later("Key revoked"),
	"create_team":          say.Later("Team created"),
	"set_time_zone":        say.Later("Time zone changed"),
	"set_delays":           say.Later("Delays changed"),
	"set_audit_retention":  say.Later("Audit log’s retention changed"),
	"move":                 say.Later("Publishing stopped for a move"),
	"resume":               say.Later("Publishing resumed after a move"),
	"restore":              say.Later("Backup restored"),
	"set_retention":        say.Later("Days to keep changed"),
	"hide_checklist":       say.Later("Checklist hidden"),

	"allow_app":      say.Later("App allowed"),
	"refuse_app":     say.Later("App refused"),
	"revoke_app":     say.Later("App’s access revoked"),
	grants.SignedOut: say.Later("App disconnected at its own request"),
	grants.Reused:    say.Later("App’s access ended, since a code or token was used twice"),

	"sign_in":               say.Later("Sign-in"),
	"create_password_link":  say.Later("Password link created"),
	"set_password":          say.Later("Password set"),
	"set_preferences":       say.Later("Preferences changed"),
	"invite_member":         say.Later("Member invited"),
	"withdraw_invitation":   say.Later("Invitation withdrawn"),
	"remove_member":         say.Later("Member removed"),
	"set_member_role":       say.Later("Member’s role changed"),
	"revoke_sign_in":        say.Later("Sign-in ended"),
	"revoke_other_sign_ins": say.Later("Other sign-ins ended"),

	"set_telegram_bot":    say.Later("Telegram bot saved"),
	"remove_telegram_bot": say.Later("Telegram bot removed"),
	"create_pairing_link": say.Later("Pairing link created"),
	"pair_telegram":       say.Later("Telegram paired"),
	"unpair_telegram":     say.Later("Telegram unpaired"),
	"set_webhook":         say.Later("Webhook saved"),
	"test_webhook":        say.Later("Webhook tested"),
	"remove_webhook":      say.Later("Webhook removed"),
}

// describeEntry gives an entry's plain name, if its action has one, and its detail. The log keeps details in English.
func describeEntry(e audit.Entry) (name, detail say.Phrase) {
	name = say.Word(cmp.Or(proposalActions[e.Action], otherActions[e.Action]))
	var first, second, third, fourth int
	is := func(action, format string) bool {
		numbers := []any{&first, &second, &third, &fourth}[:strings.Count(format, "%d")]
		_, err := fmt.Sscanf(e.Detail, format, numbers...)
		return e.Action == action && err == nil
	}
	switch {
	case is("pause_account", "false"):
		return say.F("Account resumed"), detail
	case is("hide_checklist", "false"):
		return say.F("Checklist shown"), detail
	case is("pause_account", "true"), is("hide_checklist", "true"):
		return name, detail
	case e.Action == "publish":
		return name, proposal.Title(e.Detail)
	case e.Action == "set_account_mode":
		return name, account.Title(e.Detail)
	case e.Action == "add_account":
		at := strings.LastIndexByte(e.Detail, ' ') + 1
		return name, say.F("%s%s", e.Detail[:at], account.Title(e.Detail[at:]))
	case e.Action == "set_member_role":
		at := strings.LastIndexByte(e.Detail, ' ') + 1
		return name, say.F("%s%s", e.Detail[:at], memberRoles.Of(e.Detail[at:]))
	case is("set_account_slots", "%d"):
		return name, say.N(first, "%d slot a week", "%d slots a week")
	case is("add_sources", "%d sources"):
		return name, say.N(first, "%d source", "%d sources")
	case is("set_audit_retention", "%d days"):
		return name, say.N(first, "%d day", "%d days")
	case is("set_retention", upkeep.DetailFormat):
		return name, say.F("findings %d, comments %d, runs %d, uploads %d", first, second, third, fourth)
	case is("set_delays", "undo %d s, late %d min"):
		return name, say.F("%d s to undo, late after %d min", first, second)
	case store.Via(e.Via) == store.ViaPendra && e.Action != grants.SignedOut && e.Action != grants.Reused:
		return name, say.Stored(e.Detail)
	default:
		// A name that someone chose may look like a stored phrase.
		return name, say.Verbatim(e.Detail)
	}
}

// actorOf says who is behind an entry, and through what.
func actorOf(e audit.Entry) (who, through say.Phrase) {
	switch via := store.Via(e.Via); {
	case via == "mcp" && e.Role == "":
		return say.F("An agent"), say.F("with the key %s", e.KeyName)
	case via == "mcp":
		return say.Verbatim(e.Role), say.F("with the key %s", e.KeyName)
	case via == store.ViaCLI:
		return say.F("The operator"), viaWords[via]
	case via == store.ViaPendra:
		return say.Verbatim("Pendra"), through
	default:
		return memberName(e.Username), viaWords.Of(via)
	}
}
