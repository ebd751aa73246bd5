package contract

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"buf.build/gen/go/bufbuild/protovalidate/protocolbuffers/go/buf/validate"
	"buf.build/go/protovalidate"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pendra/pendra/internal/refusal"
	contracts "github.com/pendra/pendra/proto"
)

// Validate checks a request against its rules in proto/. The refusal says what would be accepted.
func Validate(request proto.Message) error {
	err := protovalidate.Validate(request, protovalidate.WithFailFast())
	if broken, ok := errors.AsType[*protovalidate.ValidationError](err); ok {
		return explain(broken.Violations[0])
	}
	if err != nil {
		return fmt.Errorf("validate %s: %w", proto.MessageName(request), err)
	}
	return checkText(request.ProtoReflect())
}

func explain(v *protovalidate.Violation) error {
	name := v.FieldDescriptor.JSONName()
	path := v.Proto.GetField().GetElements()
	if last := path[len(path)-1]; last.WhichSubscript() == validate.FieldPathElement_Index_case {
		name = fmt.Sprintf("%s[%d]", name, last.GetIndex())
	}
	rules := rulesOf(v.FieldDescriptor)
	switch rule := v.Proto.GetRuleId(); {
	case rule == "required":
		return missing(v.FieldDescriptor)
	case rule == "string.max_len" && rules.GetString().GetPattern() == "":
		length, limit := utf8.RuneCountInString(v.FieldValue.String()), int(v.RuleValue.Uint())
		return refusal.New(refusal.TooLong, name, "%s has %d characters and the limit is %d. Cut at least %d.", name, length, limit, length-limit)
	case rule == "repeated.max_items":
		return refusal.New(refusal.TooLong, name, "%s takes at most %d items.", name, rules.GetRepeated().GetMaxItems())
	case rule == "string.in":
		return mustBe(name, "one of: "+refusal.Listing(rules.GetString().GetIn()))
	case strings.HasPrefix(rule, "int32."):
		return mustBe(name, fmt.Sprintf("from %d to %d", rules.GetInt32().GetGte(), rules.GetInt32().GetLte()))
	default:
		return refusal.New(refusal.InvalidParameter, name, "%s cannot be %.64q. %s", name, v.FieldValue.String(), contracts.Comment(v.FieldDescriptor))
	}
}

func missing(field protoreflect.FieldDescriptor) error {
	return refusal.New(refusal.InvalidParameter, field.JSONName(), "%s is required and cannot be blank. %s", field.JSONName(), contracts.Comment(field))
}

// checkText applies the two rules that hold for all text: what is required is
// not blank, and nothing has a NUL, which PostgreSQL cannot store.
func checkText(message protoreflect.Message) (err error) {
	message.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		if !field.IsList() {
			err = checkValue(field, value)
			return err == nil
		}
		for i := 0; i < value.List().Len() && err == nil; i++ {
			err = checkValue(field, value.List().Get(i))
		}
		return err == nil
	})
	return err
}

func checkValue(field protoreflect.FieldDescriptor, value protoreflect.Value) error {
	switch {
	case field.Kind() == protoreflect.MessageKind:
		return checkText(value.Message())
	case field.Kind() != protoreflect.StringKind:
		return nil
	case strings.ContainsRune(value.String(), 0):
		return refusal.New(refusal.InvalidParameter, field.JSONName(), "%s contains a NUL character (U+0000). Remove it.", field.JSONName())
	case strings.TrimSpace(value.String()) == "" && rulesOf(field).GetRequired():
		return missing(field)
	default:
		return nil
	}
}
