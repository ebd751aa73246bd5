version: "2"
overrides:
  go:
    overrides:
      - { db_type: uuid, go_type: { import: uuid, type: UUID } }
      - { db_type: uuid, nullable: true, go_type: { import: uuid, type: UUID, pointer: true } }
      - { db_type: tsquery, go_type: string }
      - { db_type: tsquery, nullable: true, go_type: { type: string, pointer: true } }
      - { db_type: timestamptz, go_type: time.Time }
      - { db_type: timestamptz, nullable: true, go_type: { import: time, type: Time, pointer: true } }
      - { column: revisions.images, go_type: { import: github.com/pendra/pendra/internal/proposal, type: Image, slice: true } }
      - { column: revisions.card, go_type: { import: github.com/pendra/pendra/internal/proposal, type: Card, pointer: true } }
      - { column: revisions.reply_parent, go_type: { import: github.com/pendra/pendra/internal/comment, type: Target, pointer: true } }
      - { column: revisions.document, go_type: { import: github.com/pendra/pendra/internal/proposal, type: Document, pointer: true } }
      - { column: articles.content, go_type: github.com/pendra/pendra/internal/site.Article }
      - { column: articles.addresses, go_type: github.com/pendra/pendra/internal/site.Addresses }
      - { column: revisions.visibility, go_type: github.com/pendra/pendra/internal/comment.Visibility }
      - { column: comments.target, go_type: github.com/pendra/pendra/internal/comment.Target }
      - { column: comments.visibility, go_type: github.com/pendra/pendra/internal/comment.Visibility }
      - { column: comments.above, go_type: { import: github.com/pendra/pendra/internal/comment, type: Remark, slice: true } }
      - { column: comment_scans.problem, go_type: github.com/pendra/pendra/internal/say.Phrase }
      - { column: "*.picture", go_type: { import: github.com/pendra/pendra/internal/proposal, type: Picture, pointer: true } }
      - { column: proposals.state_reason, go_type: github.com/pendra/pendra/internal/say.Phrase }
      - { column: providers.problem, go_type: github.com/pendra/pendra/internal/say.Phrase }
      - { column: runs.problem, go_type: github.com/pendra/pendra/internal/say.Phrase }
      - { column: steps.problem, go_type: github.com/pendra/pendra/internal/say.Phrase }
      - { column: step_events.problem, go_type: github.com/pendra/pendra/internal/say.Phrase }
      - { column: attempts.message, go_type: github.com/pendra/pendra/internal/say.Phrase }
      - { column: accounts.pause_reason, go_type: github.com/pendra/pendra/internal/say.Phrase }
      - { column: account_secrets.renewal_error, go_type: github.com/pendra/pendra/internal/say.Phrase }
sql:
  - engine: postgresql
    schema: internal/database/schema/migrations
    queries: gateway/store
    gen:
      go: { out: gateway/store, package: store, sql_package: pgx/v5, omit_unused_structs: true, emit_pointers_for_null_types: true, initialisms: [id, url] }
  - engine: postgresql
    schema: internal/database/schema/migrations
    queries: internal/tools/store
    gen:
      go: { out: internal/tools/store, package: store, sql_package: pgx/v5, omit_unused_structs: true, emit_pointers_for_null_types: true, initialisms: [id, url] }
  - engine: postgresql
    schema: internal/database/schema/migrations
    queries: internal/stage/store
    gen:
      go: { out: internal/stage/store, package: store, sql_package: pgx/v5, omit_unused_structs: true, emit_pointers_for_null_types: true, initialisms: [id, url] }
  - engine: postgresql
    schema: internal/database/schema/migrations
    queries: services/curator/store
    gen:
      go: { out: services/curator/store, package: store, sql_package: pgx/v5, omit_unused_structs: true, emit_pointers_for_null_types: true, initialisms: [id, url] }
  - engine: postgresql
    schema: internal/database/schema/migrations
    queries: services/writer/store
    gen:
      go: { out: services/writer/store, package: store, sql_package: pgx/v5, omit_unused_structs: true, emit_pointers_for_null_types: true, initialisms: [id, url] }
  - engine: postgresql
    schema: internal/database/schema/migrations
    queries: services/responder/store
    gen:
      go: { out: services/responder/store, package: store, sql_package: pgx/v5, omit_unused_structs: true, emit_pointers_for_null_types: true, initialisms: [id, url] }
  - engine: postgresql
    schema: internal/database/schema/migrations
    queries: services/analyst/store
    gen:
      go: { out: services/analyst/store, package: store, sql_package: pgx/v5, omit_unused_structs: true, emit_pointers_for_null_types: true, initialisms: [id, url] }
  - engine: postgresql
    schema: internal/database/schema/migrations
    queries: services/studio/store
    gen:
      go: { out: services/studio/store, package: store, sql_package: pgx/v5, omit_unused_structs: true, emit_pointers_for_null_types: true, initialisms: [id, url] }
  - engine: postgresql
    schema: internal/database/schema/migrations
    queries: services/queue/store
    gen:
      go: { out: services/queue/store, package: store, sql_package: pgx/v5, omit_unused_structs: true, emit_pointers_for_null_types: true, initialisms: [id, url] }
