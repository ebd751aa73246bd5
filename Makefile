# build, run, demo, install, release, test and fuzz need only Go. See docs/development.md for the rest.

export CGO_ENABLED := 0
export PATH := $(CURDIR)/.tools/bin:$(PATH)

BOTH_MODULES := ./... ./tests/...
# The tests run the binary, which Go's test cache does not see.
GO_TEST := PENDRA_TEST_BINARY=$(CURDIR)/bin/pendra go test -count=1 -timeout 30m $(TESTFLAGS)
ALL_TAGS := browser,peers,shared,compose,faults,mail,sites,clients,postgres,kubernetes,release
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
# Without the caller's flags, so that a tool is compiled once on a machine.
INSTALL_TOOL := GOFLAGS= GOBIN=$(CURDIR)/.tools/bin go install
SQLC := github.com/sqlc-dev/sqlc/cmd/sqlc@v1.31.1
GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0

.PHONY: build run demo install test test-contract test-browser test-peers test-shared test-mail test-sites test-clients test-compose test-faults bench snapshot baseline generate check-generated lint
.PHONY: release test-release test-postgres test-kubernetes test-alerts sample fuzz node-modules go-modules

build:
	go build -o bin/pendra ./cmd/pendra

run: build
	bin/pendra up $(ARGS)

demo: build
	bin/pendra up --demo $(ARGS)

install:
	go install ./cmd/pendra
	@bin=$$(go env GOBIN); echo "Installed $${bin:-$$(go env GOPATH)/bin}/pendra"

# Archives and their checksums, in dist/.
release:
	rm -rf dist
	go run ./deploy/release dist $(PLATFORMS)

test: build
	$(GO_TEST) $(BOTH_MODULES)

test-contract: build
	PENDRA_TEST_SERVICE=$(SERVICE) $(GO_TEST) ./tests/contract

# Needs npm and Chromium. SHOTS=dir saves a screenshot of every page there.
test-browser: build tests/browser/node/node_modules/.installed
	SHOTS="$(abspath $(SHOTS))" $(GO_TEST) -tags browser ./tests/browser

# Needs Node 26, Chromium and ../shared/testdata.
test-peers: build tests/peers/node/node_modules/.installed
	$(GO_TEST) -tags peers ./tests/peers

# Needs ../shared/testdata.
test-shared: build
	$(GO_TEST) -tags shared ./tests/vectors

# Needs Dovecot 2.3 and ../shared/testdata. BENCH=1 times its scans instead.
test-mail: build
	$(GO_TEST) -tags mail $(if $(BENCH),-run '^$$' -bench . -benchtime 5x -v,-run 'Dovecot|Samples') ./tests/mail

# Needs Node 26, git, Hugo, Jekyll, and Debian's WordPress with PHP and MariaDB.
test-sites: build tests/sites/node/node_modules/.installed
	$(GO_TEST) -tags sites ./tests/sites ./tests/wordpress

# Needs Node 26 and Chromium.
test-clients: build tests/clients/node/node_modules/.installed
	$(GO_TEST) -tags clients ./tests/clients

# Needs promtool.
test-alerts:
	promtool check rules deploy/monitoring/alerts.yml
	promtool test rules deploy/monitoring/alerts_test.yml

# Needs root, dockerd, docker-compose, Caddy, PostgreSQL, busybox, iproute2 and iptables.
test-compose: build
	$(GO_TEST) -tags compose ./tests/compose

# Needs two major versions of PostgreSQL: OLDER_POSTGRES and NEWER_POSTGRES name their bin folders.
test-postgres: build
	$(GO_TEST) -tags postgres -run 'PostgreSQL' ./tests/backups

# Needs root, kubectl, kube-apiserver, etcd, PostgreSQL, busybox, iproute2 and iptables. SILENT=1 loses hosts instead of processes, and SKIP names a test to leave out.
test-kubernetes: build
	$(GO_TEST) -tags kubernetes -v ./tests/kubernetes -skip '$(SKIP)' $(if $(SILENT),-silent)

# Tests the last commit. Needs root, git, curl, iproute2 and systemd-analyze. Its tests mostly wait, so many run at once.
test-release: build
	GOWORK=off go list -deps ./cmd/pendra >/dev/null
	$(GO_TEST) -tags release -parallel 8 -exec 'unshare --net --pid --mount-proc --kill-child' ./tests/release

# Fuzzes each target for FUZZTIME, or only those whose package or name matches FUZZ. make test runs their seeds.
fuzz:
	@failed=; for target in $$(grep -rEo --include='*_test.go' '^func Fuzz\w+' cmd gateway internal services | sed -E 's|/[^/]*:func |:|' | grep -E '$(FUZZ)' | sort); do \
		echo "== $$target"; \
		go test "./$${target%:*}" -run '^$$' -fuzz "^$${target#*:}$$" -fuzztime $(or $(FUZZTIME),10s) -fuzzminimizetime 100x || failed="$$failed $$target"; \
	done; test -z "$$failed" || { echo "Failed:$$failed"; exit 1; }

# POSTS and SEED override the defaults, 1000 and 1.
test-faults: build
	$(GO_TEST) -tags faults -timeout 1h -v ./tests/faults $(if $(POSTS),-posts $(POSTS)) $(if $(SEED),-seed $(SEED))

# Needs Linux. docs/performance.md explains ONLY, SMALL, WINDOW and PROFILE.
bench: build
	@rm -f bin/bench.md
	$(GO_TEST) -run '^$$' -bench '^Benchmark$$' -benchtime 1x ./tests/bench -only '$(value ONLY)' $(if $(SMALL),-small) $(if $(WINDOW),-window $(WINDOW)) \
		-profile '$(PROFILE)' -profiles $(CURDIR)/bin/profiles -report $(CURDIR)/bin/bench.md >&2
	@cat bin/bench.md

# Rewrites the snapshot of schemas and descriptions, docs/tools.md and docs/configuration.md.
snapshot:
	go test ./tests/contract -run 'TestSnapshot' -update
	go test ./cmd/pendra -run TestTheConfigurationPage -update

# Records the tools' version as released, unless that breaks docs/versions.md. Needs buf 1.66.
baseline: snapshot .tools/generators
	go run ./tests/cmd/baseline

# Writes the sample instance of the changelog's newest release, and records its migrations as released.
sample: build
	$(GO_TEST) -run 'TestWriteTheSample' ./tests/backups -sample $$(sed -n 's/^## \([0-9][^ ]*\).*/\1/p' CHANGELOG.md | head -1)

# These two only download, so that CI can do it while it compiles.
node-modules: $(patsubst %package-lock.json,%node_modules/.installed,$(wildcard tests/*/node/package-lock.json))

go-modules:
	go list -deps -test -tags $(ALL_TAGS) $(BOTH_MODULES) >/dev/null
	for tool in $(SQLC) $(GOLANGCI_LINT); do go install -n $$tool >/dev/null 2>&1 || true; done

tests/%/node/node_modules/.installed: tests/%/node/package-lock.json
	cd tests/$*/node && npm ci --ignore-scripts --no-audit --no-fund
	touch $@

.tools/generators: Makefile go.mod tests/go.mod
	$(INSTALL_TOOL) google.golang.org/protobuf/cmd/protoc-gen-go
	$(INSTALL_TOOL) google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.6.2
	$(INSTALL_TOOL) github.com/a-h/templ/cmd/templ@$$(go list -m -f '{{.Version}}' github.com/a-h/templ)
	$(INSTALL_TOOL) $(SQLC)
	mkdir -p .tools/proto/buf/validate
	go run ./tests/cmd/printvalidate > .tools/proto/buf/validate/validate.proto
	touch $@

# Needs buf 1.66.
generate: .tools/generators
	buf format --write proto
	buf generate
	buf build proto --exclude-imports --as-file-descriptor-set --output proto/descriptors.binpb
	sqlc generate
	templ generate -log-level warn

# For a tree with no uncommitted changes.
check-generated: generate
	@test -z "$$(git status --porcelain)" || { git status --short; echo "Generated code is stale: run make generate and commit."; exit 1; }

# Built here, since it reads no newer Go than the one that built it.
.tools/bin/golangci-lint: Makefile
	$(INSTALL_TOOL) $(GOLANGCI_LINT)
	touch $@

# Needs buf 1.66, actionlint and ShellCheck.
lint: .tools/generators .tools/bin/golangci-lint
	actionlint
	shellcheck .ci/run
	buf lint
	buf breaking proto --against tests/versions/released/tools.binpb
	go vet -tags $(ALL_TAGS) $(BOTH_MODULES)
	golangci-lint run $(BOTH_MODULES)
