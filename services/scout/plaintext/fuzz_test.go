package plaintext

import "testing"

func FuzzConversion(f *testing.F) {
	f.Add("<p>One</p>t<b>w</b>o&nbsp;&#0;&lt;T&gt;<script>x</script>\xff 😀", uint8(8))
	f.Fuzz(func(t *testing.T, in string, limit uint8) { wantCleanAndHonest(t, in, int(limit)+1) })
}
