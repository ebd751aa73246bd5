package reseal

import (
	"strings"
	"uuid"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/seal"
	"github.com/pendra/pendra/services/queue/delivery/telegram/botapi"
)

// IsSealed tells a column of sealed secrets by its name. Every such column must be in columns.
func IsSealed(column string) bool { return strings.Contains(column, "sealed") }

// column says how the secrets of one column are bound. Its table has a team_id.
type column struct {
	table, name string
	holder      reach.Name
	// purpose is given the row's subject.
	purpose func(subject uuid.UUID) seal.Purpose
	// subject and host are SQL over the row. They may be left out.
	subject, host string
	// forget is the SQL that leaves Pendra as if the secrets of the rows whose ctids are in $1 had
	// never been entered. If it is left out, the rows are deleted.
	forget string
}

func always(purpose seal.Purpose) func(uuid.UUID) seal.Purpose {
	return func(uuid.UUID) seal.Purpose { return purpose }
}

const signOut = `
	WITH gone AS (DELETE FROM account_secrets WHERE ctid = ANY ($1) RETURNING account_id)
	UPDATE accounts SET connection = 'NeedsReauth' WHERE id IN (SELECT account_id FROM gone) AND connection = 'Active'`

var columns = []column{
	{table: "account_secrets", name: "sealed", holder: reach.Queue, purpose: seal.AccountSecret, subject: "account_id", host: "host", forget: signOut},
	{table: "account_secrets", name: "sealed_form", holder: reach.Queue, purpose: seal.AccountForm, subject: "account_id", forget: signOut},
	{table: "consents", name: "sealed", holder: reach.Queue, purpose: seal.AccountForm, subject: "account_id"},
	{table: "bots", name: "sealed_token", holder: reach.Queue, purpose: always(seal.BotToken), host: "'" + botapi.Host + "'"},
	{table: "webhooks", name: "sealed_secret", holder: reach.Queue, purpose: always(seal.WebhookSecret), host: "url"},
	{table: "search_settings", name: "sealed_key", holder: reach.Scout, purpose: always(seal.SearchKey), host: "base_url"},
	{
		table: "providers", name: "sealed_key", holder: reach.Studio, purpose: always(seal.ProviderKey), host: "base_url",
		// The stages keep their provider.
		forget: "UPDATE providers SET sealed_key = '' WHERE ctid = ANY ($1)",
	},
	{table: "mailboxes", name: "sealed", holder: reach.Inbox, purpose: seal.MailboxLogin, subject: "account_id", host: "server"},
}
