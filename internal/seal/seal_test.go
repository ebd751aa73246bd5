package seal

import (
	"errors"
	"testing"
	"uuid"
)

func TestASecretOpensOnlyForItsKeyAndUse(t *testing.T) {
	private, privateErr := NewPrivateKey()
	other, otherErr := NewPrivateKey()
	public, publicErr := PublicKey(private)
	use := Binding{uuid.New(), SearchKey, "https://a.example"}
	sealed, sealErr := Seal(public, use, []byte("secret"))
	if err := errors.Join(privateErr, otherErr, publicErr, sealErr); err != nil {
		t.Fatal(err)
	}
	if got, err := Open(private, use, sealed); string(got) != "secret" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := Open(other, use, sealed); !errors.Is(err, ErrMismatch) {
		t.Errorf("another key: %v", err)
	}
	for _, misuse := range []Binding{{uuid.New(), use.Purpose, use.Host}, {use.Team, AccountSecret(use.Team), use.Host}, {use.Team, use.Purpose, "https://b.example"}} {
		if _, err := Open(private, misuse, sealed); !errors.Is(err, ErrMismatch) {
			t.Errorf("%v: %v", misuse, err)
		}
	}
}
