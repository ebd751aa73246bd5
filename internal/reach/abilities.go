package reach

// Verb is what can be done to a table's rows, or Call for a function.
type Verb string

// The verbs.
const (
	Read   Verb = "read"
	Add    Verb = "add"
	Change Verb = "change"
	Delete Verb = "delete"
	Call   Verb = "call"
	// Outrank is having a role's attribute or membership, which no grant shows.
	Outrank Verb = "outrank"
)

// Ability is something in the database that only some services may do.
type Ability struct {
	Name    string
	Holders []Name
	Verbs   []Verb
	// Objects are tables or functions; none means every table. A table may be followed by
	// ".column"; otherwise any one of its columns counts.
	Objects []string
}

var write = []Verb{Add, Change, Delete}

// Abilities is what the grants are checked against.
var Abilities = []Ability{
	{"become or outrank another role", nil, []Verb{Outrank}, nil},
	{"verify a key", []Name{Gateway, Queue}, []Verb{Read}, []string{"credentials.secret_hash"}},
	{"issue or widen a key", []Name{Queue}, []Verb{Add, Change}, []string{
		"credentials.secret_hash", "credentials.team_id", "credentials.member_id", "credentials.roles", "credentials.account_ids",
		"credentials.tools", "credentials.run_id", "credentials.expires_at", "credentials.revoked_at",
	}},
	{"verify an OAuth token", []Name{Gateway, Queue}, []Verb{Read}, []string{"access_tokens"}},
	{"issue an OAuth token", []Name{Queue}, write, []string{"access_tokens", "oauth_grants"}},
	{"read an OAuth grant", []Name{Queue}, []Verb{Read}, []string{"oauth_grants"}},
	{"issue a ticket", []Name{Gateway}, []Verb{Add, Change}, []string{"tickets"}},
	{"list tickets", nil, []Verb{Read}, []string{"tickets.id"}},
	{"record a read", []Name{Gateway}, []Verb{Add, Change}, []string{"internet_reads", "opened_records"}},
	{"erase an internet read", nil, []Verb{Delete}, []string{"internet_reads"}},
	{"erase an opened record", nil, []Verb{Delete}, []string{"opened_records"}},
	{"alter a finding directly", nil, write, []string{"findings"}},
	{"read a sealed search key", []Name{Curator, Queue}, []Verb{Read}, []string{"search_settings"}},
	{"save or score a finding", []Name{Curator}, []Verb{Call}, []string{"save_finding", "score_finding", "keep_card"}},
	{"propose a post", []Name{Writer}, []Verb{Call}, []string{"open_proposal"}},
	{"open a reply, or flag a comment", []Name{Responder}, []Verb{Call}, []string{"open_reply", "flag_comment"}},
	{"open an article that its site has checked", []Name{Queue}, []Verb{Call}, []string{"open_article"}},
	{"alter an article directly", []Name{Queue}, write, []string{"articles"}},
	{"propose a source or interests", []Name{Analyst}, []Verb{Call}, []string{"open_suggestion"}},
	{"open a person's own post or reply", []Name{Queue}, []Verb{Call}, []string{"write_post", "write_reply"}},
	{"start or propose a studio draft for Operator", []Name{Studio}, []Verb{Call}, []string{"open_draft", "open_drafted"}},
	{"start the chain, or a step", []Name{Queue}, write, []string{"runs", "steps"}},
	{"plan or propose a person's own draft", []Name{Queue}, []Verb{Call}, []string{"add_steps", "write_draft", "write_drafted"}},
	{"work on a run", []Name{Studio}, []Verb{Call}, []string{"claim_run", "hold_run", "reserve_turn", "settle_turn", "add_step_event", "end_step"}},
	{"alter a draft or its marks directly", nil, []Verb{Add, Change}, []string{"steps.result", "runs.read_internet", "runs.drew_on", "runs.finding_url"}},
	{"read a sealed provider key", []Name{Studio, Queue}, []Verb{Read}, []string{"providers.sealed_key"}},
	{"change the studio's settings", []Name{Queue}, write, []string{"providers", "studios", "stages", "account_instructions", "chain_accounts"}},
	{"open a proposal without a ticket", nil, []Verb{Call}, []string{"insert_proposal", "insert_reply", "link_article", "insert_drafted"}},
	{"read a comment", []Name{Responder, Queue}, []Verb{Read}, []string{"comments"}},
	{"add or settle a comment directly", []Name{Queue}, write, []string{"comments"}},
	{"keep a mailed comment", []Name{Responder}, []Verb{Call}, []string{"lease_mailbox", "fail_mail_scan", "keep_mail_scan"}},
	{"read a sealed mailbox", []Name{Responder, Queue}, []Verb{Read}, []string{"mailboxes.sealed"}},
	{"set a mailbox", []Name{Queue}, write, []string{"mailboxes", "skipped_mails"}},
	{"read figures", []Name{Analyst, Queue}, []Verb{Read}, []string{"figures", "readings"}},
	{"write figures", []Name{Queue}, write, []string{"figures", "unread_posts", "figure_turns"}},
	{"store a style profile", []Name{Analyst}, []Verb{Call}, []string{"set_style_profile"}},
	{"alter a style profile directly", nil, write, []string{"style_profiles"}},
	{"alter where a reply goes", nil, []Verb{Change}, []string{"comments.target", "comments.visibility", "comments.identity", "proposals.comment_id"}},
	{"open an upload", []Name{Writer}, []Verb{Call}, []string{"create_upload"}},
	{"add an image", []Name{Gateway, Curator, Queue}, []Verb{Call}, []string{"fill_upload", "keep_card", "keep_image"}},
	{"read an image", []Name{Queue}, []Verb{Read}, []string{"images"}},
	{"alter an image directly", nil, write, []string{"images"}},
	{"add a proposal directly", nil, []Verb{Add}, []string{"proposals"}},
	{"read a waiting draft", []Name{Writer, Responder, Queue}, []Verb{Read}, []string{"revisions.parts"}},
	{"add a revision", []Name{Queue}, []Verb{Add}, []string{"revisions"}},
	{"alter a revision or decision", nil, []Verb{Change, Delete}, []string{"revisions", "decisions"}},
	{"alter who proposed, or a mark", nil, []Verb{Change}, []string{
		"proposals.member_id", "proposals.credential_id", "proposals.agent_role", "proposals.external_content_read", "proposals.drew_on",
	}},
	{"decide or publish", []Name{Queue}, write, []string{"proposals", "decisions", "attempts", "posts"}},
	{"read a publishing credential", []Name{Queue}, []Verb{Read}, []string{"account_secrets", "consents"}},
	{"read a password or sign-in", []Name{Queue}, []Verb{Read}, []string{"members.password_hash", "sign_ins", "member_links", "known_browsers"}},
	{"change a member or account", []Name{Queue}, write, []string{"teams", "members", "sign_ins", "member_links", "accounts", "account_secrets", "consents"}},
	{"remove an account with its history", []Name{Queue}, []Verb{Call}, []string{"remove_account"}},
	{"remove a member, or a team with all that it has", []Name{Queue}, []Verb{Call}, []string{"remove_member", "remove_team"}},
	{"delete what is past its retention", []Name{Queue}, []Verb{Call}, []string{"delete_expired", "delete_old_records", "prune_audit_log"}},
	{"report which services answer", []Name{Gateway}, write, []string{"service_reports"}},
	{"read a bot's or webhook's secret", []Name{Queue}, []Verb{Read}, []string{"bots", "webhooks", "pairing_links"}},
	{"pair a chat", []Name{Queue}, write, []string{"bots", "chats", "pairing_links", "showings"}},
	{"change what steers Scout", []Name{Queue}, write, []string{"sources.url", "interest_profiles", "search_settings"}},
	{"start or end a move", nil, write, []string{"moved", "gaps"}},
	{"write to any table directly", []Name{Gateway, Curator, Queue}, write, nil},
	{"append to the audit log", []Name{Gateway, Queue}, []Verb{Add}, []string{"audit_log"}},
	{"alter the audit log", nil, []Verb{Change, Delete}, []string{"audit_log"}},
}
