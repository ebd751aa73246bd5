package telegram

// method is one method of the Bot API. serve runs under the fake's lock, and gives the result or a refusal.
type method struct {
	// parameters are those that the fake implements. Any other fails the test, since Telegram would act on it or drop it unseen.
	parameters []string
	isSend     bool
	serve      func(*Fake, call) (any, *refusal)
}

// methods are by name in lower case, since Telegram ignores the case.
var methods = map[string]method{
	"getme":          {serve: (*Fake).getMe},
	"getchat":        {parameters: []string{"chat_id"}, serve: (*Fake).getChat},
	"getchatmember":  {parameters: []string{"chat_id", "user_id"}, serve: (*Fake).getChatMember},
	"sendmessage":    {parameters: []string{"chat_id", "text", "reply_parameters"}, isSend: true, serve: (*Fake).sendMessage},
	"sendphoto":      {parameters: []string{"chat_id", "caption", "reply_parameters"}, isSend: true, serve: (*Fake).sendPhoto},
	"sendmediagroup": {parameters: []string{"chat_id", "media", "reply_parameters"}, isSend: true, serve: (*Fake).sendMediaGroup},

	"getupdates":          {parameters: []string{"offset", "limit", "timeout", "allowed_updates"}, serve: (*Fake).getUpdates},
	"getwebhookinfo":      {serve: (*Fake).getWebhookInfo},
	"deletewebhook":       {serve: (*Fake).deleteWebhook},
	"setmycommands":       {parameters: []string{"commands", "scope", "language_code"}, serve: (*Fake).setMyCommands},
	"answercallbackquery": {parameters: []string{"callback_query_id", "text", "show_alert"}, serve: (*Fake).answerCallbackQuery},
	"senddocument":        {serve: (*Fake).onlyInPrivate},
	"editmessagetext":     {serve: (*Fake).onlyInPrivate},
}

// privateMethods take the place of those above in a Person's chat.
var privateMethods = map[string]method{
	"sendmessage":  {parameters: []string{"chat_id", "text", "entities", "link_preview_options", "reply_markup"}, serve: (*Fake).sendToPerson},
	"sendphoto":    {parameters: []string{"chat_id", "caption", "caption_entities"}, serve: (*Fake).sendPhotoToPerson},
	"senddocument": {parameters: []string{"chat_id", "caption", "caption_entities"}, serve: (*Fake).sendFileToPerson},
	"editmessagetext": {
		parameters: []string{"chat_id", "message_id", "text", "entities", "link_preview_options", "reply_markup"}, serve: (*Fake).editMessageText,
	},
}
