package panel

import "github.com/pendra/pendra/internal/say"

// notice names a message that follows a change. Only the name travels in
// the address, so a link cannot put words on a page.
type notice string

const (
	saved               notice = "saved"
	savedUnseen         notice = "saved-unseen"
	accountAdded        notice = "account-added"
	accountConnected    notice = "connected"
	modeChanged         notice = "mode-changed"
	sourceAdded         notice = "source-added"
	sourceKnown         notice = "source-known"
	sourceRemoved       notice = "source-removed"
	keyRevoked          notice = "key-revoked"
	grantRevoked        notice = "grant-revoked"
	checklistHidden     notice = "checklist-hidden"
	sourcesAdded        notice = "sources-added"
	accountRemoved      notice = "account-removed"
	samplesRemoved      notice = "samples-removed"
	teamDeleted         notice = "team-deleted"
	memberRemoved       notice = "member-removed"
	invitationWithdrawn notice = "invitation-withdrawn"
	passwordChanged     notice = "password-changed"
	signedOutThere      notice = "signed-out-there"
	signedOutElsewhere  notice = "signed-out-elsewhere"
	commentsCollected   notice = "comments-collected"
	commentDismissed    notice = "comment-dismissed"
	commentReopened     notice = "comment-reopened"
	replyWritten        notice = "reply-written"
	providerWorks       notice = "provider-works"
	providerUntested    notice = "provider-untested"
	providerRemoved     notice = "provider-removed"
	stageRemoved        notice = "stage-removed"
	versionProposed     notice = "version-proposed"
)

var noticeTexts = map[notice]string{
	saved:               say.Later("Saved."),
	savedUnseen:         say.Later("Saved, and not yet approved. Look at what you added as it will go out, then approve."),
	accountAdded:        say.Later("The account was added."),
	accountConnected:    say.Later("The account is connected."),
	modeChanged:         say.Later("The mode is set. Any post that was approved for the other mode is back in Pending."),
	sourceAdded:         say.Later("The source was added. Scout reads it on its next scan."),
	sourceKnown:         say.Later("That source was already on the list."),
	sourceRemoved:       say.Later("The source was removed."),
	keyRevoked:          say.Later("The key was revoked."),
	grantRevoked:        say.Later("The app’s access was revoked."),
	checklistHidden:     say.Later("The list is hidden. You can bring it back under Settings."),
	sourcesAdded:        say.Later("The sources were added. Scout reads them on its next scan."),
	accountRemoved:      say.Later("The account was removed."),
	samplesRemoved:      say.Later("The sample accounts that you ticked were removed."),
	teamDeleted:         say.Later("The team was deleted."),
	memberRemoved:       say.Later("The member was removed."),
	invitationWithdrawn: say.Later("The invitation was withdrawn."),
	passwordChanged:     say.Later("Your password was changed, and you were signed out everywhere else."),
	signedOutThere:      say.Later("That browser was signed out."),
	signedOutElsewhere:  say.Later("You were signed out everywhere else."),
	commentsCollected:   say.Later("The account’s comments were read."),
	commentDismissed:    say.Later("The comment is left unanswered."),
	commentReopened:     say.Later("The comment is new to the agents again."),
	replyWritten:        say.Later("Saved, and not yet approved. This is the reply as it will go out."),
	providerWorks:       say.Later("Saved. The model answered, and used a tool."),
	providerUntested:    say.Later("Saved, and not tested: a part of Pendra is not answering."),
	providerRemoved:     say.Later("The provider was removed."),
	stageRemoved:        say.Later("The stage was removed."),
	versionProposed:     say.Later("It is in the queue, and not yet approved."),
}

// finish goes on to a page with a notice, unless the change failed.
func (v *visit) finish(err error, address string, done notice) error {
	if err != nil {
		return err
	}
	return v.redirect(withQuery(address, "done", string(done)))
}

func (v *visit) noticeText() string { return tell(v.ctx(), noticeTexts[notice(v.query("done"))]) }
