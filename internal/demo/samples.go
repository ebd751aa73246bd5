package demo

var platforms = []string{"bluesky", "linkedin", "mastodon"}

type story struct {
	url, title, summary string
	score               int
	reason              string
	drafts              []draft
}

type draft struct {
	platform string
	parts    []string
	note     string
}

// The stories are made up, and their addresses are under a name reserved for examples.
var stories = []story{
	{
		url:     "https://example.com/samples/restore-drills",
		title:   "Sample: a monthly restore drill finds what backups miss",
		summary: "A made-up story for the demo. A small team restored its backups once a month for a year. Three of the twelve drills failed, each time because of something outside the database: a key, a role or a version.",
		score:   88,
		reason:  "Concrete, useful to anyone who runs a service, and not posted about before.",
		drafts: []draft{
			{
				platform: "bluesky",
				parts:    []string{"A year of monthly restore drills, and 3 of 12 failed. The data was fine every time. What was missing was a key, a role and a matching version.\n\nhttps://example.com/samples/restore-drills"},
				note:     "A sample. Approve it: the account is in DryRun, so nothing is sent.",
			},
			{
				platform: "linkedin",
				parts:    []string{"When did you last restore a backup?\n\nOne team tried it every month for a year. Three drills failed, and never because of the data:\n\n1. The encryption key was only on the machine that was lost.\n2. The database's roles were not in the dump.\n3. The new server ran another major version.\n\nEach took minutes to mend once someone had seen it.\n\nhttps://example.com/samples/restore-drills"},
				note:     "A sample. Edit it before you approve: agents see what you changed.",
			},
		},
	},
	{
		url:     "https://example.com/samples/retries",
		title:   "Sample: why a timeout is not a failure",
		summary: "A made-up story for the demo. A request that times out may still have been carried out. Safe systems record what they are about to do, and look before they try again.",
		score:   74,
		reason:  "A good explanation, though the idea is not new.",
		drafts: []draft{{
			platform: "bluesky",
			parts: []string{
				"A timeout does not tell you that a request failed. It tells you that you stopped waiting.",
				"So there are three outcomes: done, not done, and unknown. Retry an unknown blindly and someone is charged twice.",
				"Write down what you are about to do, give it a key, and look it up before you try again. https://example.com/samples/retries",
			},
			note: "A sample thread in three parts.",
		}},
	},
	{
		url:     "https://example.com/samples/ten-tools",
		title:   "Sample: ten tools you cannot live without",
		summary: "A made-up story for the demo. A list of ten products, with no measurements and a link to buy each.",
		score:   21,
		reason:  "An advertisement with nothing to learn from it.",
		drafts: []draft{{
			platform: "mastodon",
			parts:    []string{"These 10 AMAZING tools will change your life!!! You won't believe number 7 🚀🚀 https://example.com/samples/ten-tools #productivity"},
			note:     "A sample to reject. The reason that you choose goes back to the agents.",
		}},
	},
}
