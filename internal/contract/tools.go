// Package contract derives the MCP tools from the RPCs in proto/: their names,
// roles, descriptions and schemas, and the checks on their arguments.
package contract

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/pendra/pendra/internal/role"
	contracts "github.com/pendra/pendra/proto"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

// Version is the version of the tools' schemas and descriptions.
const Version = "1.5.0"

// Tool is an RPC that agents can call.
type Tool struct {
	Name   string
	Roles  []role.Role
	Effect pendrav1.Effect
	// OutsideText names the result's fields that hold text from outside.
	OutsideText []string
	// Method is the gRPC path, such as /pendra.v1.WriterService/ProposePost.
	Method            string
	Request, Response protoreflect.MessageType

	rpc protoreflect.MethodDescriptor
}

// Description is the RPC's comment.
func (t *Tool) Description() string { return contracts.Comment(t.rpc) }

// Allows says whether a role has the tool.
func (t *Tool) Allows(r role.Role) bool { return slices.Contains(t.Roles, r) }

// ReadsInternet says whether the tool is marked 🌐.
func (t *Tool) ReadsInternet() bool { return t.Effect == pendrav1.Effect_EFFECT_READ_INTERNET }

// Collects says whether the tool asks the person's own platforms and mailbox for what is new.
func (t *Tool) Collects() bool { return t.Effect == pendrav1.Effect_EFFECT_COLLECT }

// GoesOutside says whether a call waits for a server that is not Pendra's.
func (t *Tool) GoesOutside() bool {
	return t.ReadsInternet() || t.Collects() || t.Effect == pendrav1.Effect_EFFECT_DRAFT
}

// Writes says whether the tool stores anything of its caller's.
func (t *Tool) Writes() bool {
	return t.Effect != pendrav1.Effect_EFFECT_READ && !t.ReadsInternet() && !t.Collects()
}

// Tools lists every tool by name.
var Tools = sync.OnceValue(func() []*Tool {
	var tools []*Tool
	protoregistry.GlobalFiles.RangeFilesByPackage("pendra.v1", func(file protoreflect.FileDescriptor) bool {
		for s := range file.Services().Len() {
			methods := file.Services().Get(s).Methods()
			for m := range methods.Len() {
				if rpc := methods.Get(m); proto.HasExtension(rpc.Options(), pendrav1.E_Tool) {
					tools = append(tools, newTool(rpc))
				}
			}
		}
		return true
	})
	slices.SortFunc(tools, func(a, b *Tool) int { return cmp.Compare(a.Name, b.Name) })
	return tools
})

func newTool(rpc protoreflect.MethodDescriptor) *Tool {
	options := proto.GetExtension(rpc.Options(), pendrav1.E_Tool).(*pendrav1.Tool)
	return &Tool{
		Name:        options.GetName(),
		Roles:       options.GetRoles(),
		Effect:      options.GetEffect(),
		OutsideText: options.GetOutsideText(),
		Method:      fmt.Sprintf("/%s/%s", rpc.Parent().FullName(), rpc.Name()),
		Request:     messageType(rpc.Input()),
		Response:    messageType(rpc.Output()),
		rpc:         rpc,
	}
}

func messageType(d protoreflect.MessageDescriptor) protoreflect.MessageType {
	found, err := protoregistry.GlobalTypes.FindMessageByName(d.FullName())
	if err != nil {
		panic(err) // A descriptor and its type come from one generated file.
	}
	return found
}

// Named finds a tool, or returns nil.
func Named(name string) *Tool { return find(func(t *Tool) bool { return t.Name == name }) }

// AtMethod finds the tool at a gRPC path, or returns nil.
func AtMethod(method string) *Tool { return find(func(t *Tool) bool { return t.Method == method }) }

func find(matches func(*Tool) bool) *Tool {
	if i := slices.IndexFunc(Tools(), matches); i >= 0 {
		return Tools()[i]
	}
	return nil
}

// Of lists a role's tools.
func Of(r role.Role) []*Tool {
	return slices.DeleteFunc(slices.Clone(Tools()), func(t *Tool) bool { return !t.Allows(r) })
}
