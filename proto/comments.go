// Package proto holds Pendra's contracts. The generated Go is in pendra/v1.
package proto

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
)

// Generated Go drops comments, so `make generate` keeps them in this descriptor set.
//
//go:embed descriptors.binpb
var descriptors []byte

var commentedFiles = sync.OnceValue(func() map[string]protoreflect.FileDescriptor {
	var set descriptorpb.FileDescriptorSet
	if err := proto.Unmarshal(descriptors, &set); err != nil {
		panic(fmt.Sprintf("embedded descriptors: %v", err))
	}
	files := map[string]protoreflect.FileDescriptor{}
	for _, raw := range set.GetFile() {
		file, err := protodesc.NewFile(raw, protoregistry.GlobalFiles)
		if err != nil {
			panic(fmt.Sprintf("embedded descriptors: %v", err))
		}
		files[file.Path()] = file
	}
	return files
})

// Comment returns the comment above an RPC, field or enum value, as one line.
func Comment(d protoreflect.Descriptor) string {
	file, ok := commentedFiles()[d.ParentFile().Path()]
	if !ok {
		return ""
	}
	location := file.SourceLocations().ByDescriptor(twin(file, d))
	return strings.Join(strings.Fields(location.LeadingComments), " ")
}

// twin finds the declaration in file that is at the same place as d.
func twin(file protoreflect.FileDescriptor, d protoreflect.Descriptor) protoreflect.Descriptor {
	parent := d.Parent().Index()
	switch d.(type) {
	case protoreflect.MethodDescriptor:
		return file.Services().Get(parent).Methods().Get(d.Index())
	case protoreflect.FieldDescriptor:
		return file.Messages().Get(parent).Fields().Get(d.Index())
	default:
		return file.Enums().Get(parent).Values().Get(d.Index())
	}
}
