package panel

import (
	"uuid"

	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/mailbox"
	"github.com/pendra/pendra/services/queue/store"
)

const (
	mailboxSaved   notice = "mailbox-saved"
	mailboxTested  notice = "mailbox-tested"
	mailboxRemoved notice = "mailbox-removed"
)

var mailboxNotices = map[notice]string{
	mailboxSaved:   say.Later("Pendra signed in and saved the mailbox. It reads the last 14 days within five minutes, or as soon as an agent scans."),
	mailboxTested:  say.Later("Pendra signed in and opened the folder."),
	mailboxRemoved: say.Later("The mailbox was removed. You can now revoke its app password at your provider."),
}

func mailboxPath(account uuid.UUID) string { return accountPath(account) + "/mailbox" }

func (p *panel) showMailbox(v *visit) error {
	a, err := p.Accounts.Get(v.ctx(), v.Team, v.id())
	if err != nil {
		return err
	}
	box, err := p.Mailboxes.Get(v.ctx(), a)
	if err != nil {
		return err
	}
	return v.show(mailboxPage(v, a, box))
}

// changingMailbox makes a change to the mailbox of the account in the path, and returns to its page.
func (p *panel) changingMailbox(done notice, change func(*visit, store.Account) error) step {
	return func(v *visit) error {
		a, err := p.Accounts.Get(v.ctx(), v.Team, v.id())
		if err != nil {
			return err
		}
		return v.finish(change(v, a), mailboxPath(a.ID), done)
	}
}

func (p *panel) setMailbox(v *visit, a store.Account) error {
	return p.Mailboxes.Set(v.ctx(), v.Actor, a, v.version(), mailbox.Form{
		Address: v.posted("address"), Password: v.posted("password"), Server: v.posted("server"),
		Folder: v.posted("folder"), Username: v.posted("username"), Aliases: v.posted("aliases"),
	})
}

func (p *panel) testMailbox(v *visit, a store.Account) error {
	return p.Mailboxes.Test(v.ctx(), v.Actor, a)
}

func (p *panel) removeMailbox(v *visit, a store.Account) error {
	return p.Mailboxes.Remove(v.ctx(), v.Actor, a)
}

func (p *panel) muteMailForm(v *visit, a store.Account) error {
	return p.Mailboxes.Mute(v.ctx(), v.Actor, a, v.posted("template"))
}

func (p *panel) unmuteMailForms(v *visit, a store.Account) error {
	return p.Mailboxes.Unmute(v.ctx(), v.Actor, a)
}
