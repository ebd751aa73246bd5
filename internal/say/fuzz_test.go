package say

import "testing"

// What an untrusted service sends says the English that came with it, and stays small in Turkish.
func FuzzReceived(f *testing.F) {
	f.Add(F("Pendra tried %d times.", 9).Sent())
	f.Add(F("%s and %d more", F("%.3q", "text"), 2).Sent())
	f.Add([]byte(`{"format":"%999999[1]d","args":[{"whole":1},{}]}`))
	f.Fuzz(func(t *testing.T, sent []byte) {
		claims := []string{"50% of |#it"}
		if claimed := Stored(string(sent)); claimed.isModest(maxSentDepth) {
			claims = append(claims, claimed.String())
		}
		for _, english := range claims {
			phrase := Received(sent, english)
			if phrase.String() != english || len(Turkish.Say(phrase)) > len(english)+20*maxSentBytes {
				t.Fatalf("%q arrived as %q and %q", english, phrase, Turkish.Say(phrase))
			}
		}
	})
}
