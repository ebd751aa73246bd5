version: v2
modules:
  - path: proto
  # `make generate` prints this from the protovalidate version in go.mod.
  - path: .tools/proto
lint:
  use: [STANDARD, COMMENT_RPC, COMMENT_SERVICE]
  ignore: [.tools/proto]
breaking:
  use: [FILE]
