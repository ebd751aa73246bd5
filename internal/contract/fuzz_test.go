package contract

import (
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/role"
)

// Any tool either refuses its arguments in words, or makes a request that its service can decode and accepts.
func FuzzReadArguments(f *testing.F) {
	for _, seed := range []string{
		`{}`, `[]`, `{"limit":"5","state":" pending","cursor":"","account":null}`, `{"score":1e99,"reason":"\u0000"}`,
		`{"text":"Hello","publishAt":"2027-01-02 09:00 utc","images":[{"uploadId":"x","alt":"\ud800"}]}`,
		`{"url":"https://example.com/a","title":"A","summary":"a"}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, arguments []byte) {
		for _, r := range role.All() {
			for _, tool := range Of(r) {
				request, err := tool.ReadArguments(arguments)
				if err != nil {
					if refused := refusal.From(err); refused.Code != refusal.InvalidParameter && refused.Code != refusal.TooLong || len(refused.Message) > 2000 {
						t.Fatalf("%s: %v", tool.Name, err)
					}
					continue
				}
				sent, err := proto.Marshal(request)
				received := tool.Request.New().Interface()
				if err != nil || proto.Unmarshal(sent, received) != nil || Validate(received) != nil {
					t.Fatalf("%s took %v, which its service would not: %v", tool.Name, request, err)
				}
			}
		}
	})
}
