package seal

import "uuid"

// MailboxLogin is the purpose of the password, user name and folder of one account's mailbox.
func MailboxLogin(account uuid.UUID) Purpose { return Purpose("mailbox of " + account.String()) }
