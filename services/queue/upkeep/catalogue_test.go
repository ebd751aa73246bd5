package upkeep_test

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"uuid"

	"github.com/jackc/pgx/v5"
)

// tenant has one row in every table: an account, a member and all else. Its number begins each of its ids.
type tenant struct{ number, team int }

// The first is deleted from. The second shares its team, and the third does not.
var (
	target, colleague, stranger = tenant{1, 10}, tenant{2, 10}, tenant{3, 11}
	secretName                  = regexp.MustCompile(`secret|sealed|token|password`)
)

// pointsAt names the table behind the columns whose name and keys do not.
var pointsAt = map[string]string{
	"post_id": "proposals", "reply_id": "proposals", "record_id": "proposals", "listener_id": "chats", "edited_by": "members",
}

type column struct {
	Table, Name, Type     string
	HasDefault            bool
	ToTable, ToColumnName string
}

// catalogue is every column that can be written, by table.
type catalogue map[string][]column

func (b *bench) readCatalogue() catalogue {
	rows, _ := b.owner.Query(b.t.Context(), `
		SELECT DISTINCT ON (c.relname, a.attnum) c.relname::text, a.attname::text, a.atttypid::regtype::text, a.atthasdef,
		       coalesce(k.confrelid::regclass::text, ''), coalesce(other.attname::text, '')
		FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
		LEFT JOIN pg_constraint k ON k.conrelid = c.oid AND k.contype = 'f' AND a.attnum = ANY (k.conkey)
		LEFT JOIN pg_attribute other ON other.attrelid = k.confrelid AND other.attnum = k.confkey[array_position(k.conkey, a.attnum)]
		WHERE c.relnamespace = 'public'::regnamespace AND c.relkind IN ('r', 'p') AND c.relname <> 'goose_db_version'
		  AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = '' AND a.attidentity = ''`)
	columns, err := pgx.CollectRows(rows, pgx.RowToStructByPos[column])
	b.ok(err)
	all := catalogue{}
	for _, c := range columns {
		all[c.Table] = append(all[c.Table], c)
	}
	return all
}

func (n tenant) id(table string) uuid.UUID {
	sum := sha256.Sum256([]byte(table))
	if sum[0], sum[1], sum[2], sum[3] = 0, 0, 0, byte(n.number); table == "teams" {
		sum[3] = byte(n.team)
	}
	return uuid.UUID(sum[:16])
}

func (n tenant) secret() string { return fmt.Sprintf("secret-of-%d", n.number) }

// value is a column's literal for a tenant, or empty for its default.
func (all catalogue) value(n tenant, c column) string {
	// A key is no stage's, or it would go with its run and hide what keeps it.
	if c.Name == "run_id" && slices.Contains([]string{"credentials", "tickets", "findings"}, c.Table) {
		return ""
	}
	if c.ToTable != "" {
		return all.value(n, all[c.ToTable][slices.IndexFunc(all[c.ToTable], func(to column) bool { return to.Name == c.ToColumnName })])
	}
	named, _, _ := strings.Cut(c.Name, "_id")
	table := cmp.Or(pointsAt[c.Name], named+"s")
	if c.Name == "id" {
		table = c.Table
	} else if all[table] == nil {
		table = c.Table + "." + c.Name
	}
	switch textual := c.Type == "text" || c.Type == "bytea"; {
	case c.Type == "uuid":
		return n.id(table).String()
	case c.Type == "uuid[]":
		return "{" + n.id(table).String() + "}"
	case c.Table+"."+c.Name == "told_alarms.key", c.Table+"."+c.Name == "webhook_events.body":
		return "about " + n.id("accounts").String()
	case textual && secretName.MatchString(c.Name):
		return n.secret()
	case c.HasDefault:
		return ""
	case strings.HasSuffix(c.Type, "[]"), c.Type == "jsonb":
		return "{}"
	case c.Type == "boolean":
		return "false"
	case strings.HasPrefix(c.Type, "time"), c.Type == "date":
		return "2100-01-01 00:00Z"
	default:
		return fmt.Sprint(n.number)
	}
}

// populate gives each tenant a row in every table that the migrations make, whether or not this test has heard of it.
// Checks are dropped and triggers passed over for that. Foreign keys hold.
func (b *bench) populate() catalogue {
	all := b.readCatalogue()
	script := b.texts(`SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname)
		FROM pg_constraint WHERE contype = 'c' AND connamespace = 'public'::regnamespace AND conrelid <> 0`)
	script = append(script, "SET LOCAL session_replication_role = replica")
	for _, n := range []tenant{stranger, target, colleague} {
		for table, columns := range all {
			var names, values []string
			for _, c := range columns {
				if value := all.value(n, c); value != "" {
					names, values = append(names, pgx.Identifier{c.Name}.Sanitize()), append(values, "'"+value+"'")
				}
			}
			if len(names) == 0 {
				names, values = []string{columns[0].Name}, []string{"DEFAULT"}
			}
			// A table may take only one row for a team.
			script = append(script, fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s) ON CONFLICT DO NOTHING", table, strings.Join(names, ", "), strings.Join(values, ", ")))
		}
	}
	b.exec(strings.Join(script, ";\n"))
	return all
}

// row is one as JSON, with its bytes as text.
type row struct{ table, text string }

func (b *bench) dump(all catalogue) (rows []row) {
	var selects []string
	for table := range all {
		selects = append(selects, fmt.Sprintf("SELECT '%[1]s ' || to_jsonb(x)::text FROM %[1]s x", table))
	}
	for _, line := range b.texts(strings.Join(selects, " UNION ALL ") + " ORDER BY 1") {
		table, text, _ := strings.Cut(line, " ")
		rows = append(rows, row{table, hexBytes.ReplaceAllStringFunc(text, func(written string) string {
			decoded, _ := hex.DecodeString(written[3:]) // PostgreSQL wrote it.
			return string(decoded)
		})})
	}
	return rows
}

var hexBytes = regexp.MustCompile(`\\\\x[0-9a-f]*`)

func (r row) names(id uuid.UUID) bool { return strings.Contains(r.text, id.String()) }

func (r row) isOf(n tenant) bool { return strings.Contains(r.text, fmt.Sprintf("%08x-", n.number)) }
