package schema

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/reach"
)

//go:embed grants.sql
var grants string

// connectionLimit keeps one service from taking every connection. It is room for three replicas and one that replaces another.
const connectionLimit = "40"

// vanishedClient ends, in half a minute, the session of a host that was lost. Until then it keeps its locks, and its place under the limit.
var vanishedClient = []string{"tcp_keepalives_idle = 10", "tcp_keepalives_interval = 5", "tcp_keepalives_count = 4", "tcp_user_timeout = 30000"}

// RoleName is a service's role. Roles belong to the whole cluster, so the database's name keeps instances apart.
func RoleName(database string, service reach.Name) string {
	return fmt.Sprintf("%.50s_%s", database, service)
}

// grant leaves each role with what grants.sql gives it and nothing more.
func grant(ctx context.Context, tx pgx.Tx, database string, passwords map[reach.Name]string) error {
	script := []string{
		"SET LOCAL password_encryption = 'scram-sha-256'",
		"REVOKE ALL ON DATABASE " + pgx.Identifier{database}.Sanitize() + " FROM PUBLIC",
		"REVOKE CREATE ON SCHEMA public FROM PUBLIC",
		"REVOKE ALL ON ALL TABLES IN SCHEMA public FROM PUBLIC",
		"REVOKE ALL ON ALL FUNCTIONS IN SCHEMA public FROM PUBLIC",
		// Anyone could otherwise store large objects. For an owner who is no superuser, this is only a warning.
		"REVOKE ALL ON FUNCTION lo_create, lo_creat, lo_from_bytea FROM PUBLIC",
	}
	var placeholders []string
	for service, password := range passwords {
		var exists bool
		name := RoleName(database, service)
		if err := tx.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_roles WHERE rolname = $1)", name).Scan(&exists); err != nil {
			return err
		}
		role := pgx.Identifier{name}.Sanitize()
		if !exists {
			script = append(script, "CREATE ROLE "+role)
		}
		script = append(script,
			"ALTER ROLE "+role+" LOGIN CONNECTION LIMIT "+connectionLimit+" PASSWORD '"+strings.ReplaceAll(password, "'", "''")+"'",
			// A role may change its own settings.
			"ALTER ROLE "+role+" RESET ALL",
			"ALTER ROLE "+role+" IN DATABASE "+pgx.Identifier{database}.Sanitize()+" RESET ALL",
			"REVOKE ALL ON ALL TABLES IN SCHEMA public FROM "+role,
			"REVOKE ALL ON ALL FUNCTIONS IN SCHEMA public FROM "+role,
			"GRANT CONNECT ON DATABASE "+pgx.Identifier{database}.Sanitize()+" TO "+role)
		for _, setting := range vanishedClient {
			script = append(script, "ALTER ROLE "+role+" SET "+setting)
		}
		placeholders = append(placeholders, "{"+string(service)+"}", role)
	}
	script = append(script, strings.NewReplacer(placeholders...).Replace(grants))
	_, err := tx.Exec(ctx, strings.Join(script, ";\n"))
	return err
}

// checkRole logs in as a service will, and refuses rights that no REVOKE of ours can take away.
func checkRole(ctx context.Context, serviceURL string) error {
	conn, err := logIn(ctx, serviceURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	found, err := conn.Exec(ctx, database.Outranking)
	if err == nil && found.RowsAffected() > 0 {
		err = fmt.Errorf("the database role %s is a member of another role, or has an attribute such as SUPERUSER or CREATEROLE; take that away, since a service must have only Pendra's grants", conn.Config().User)
	}
	return err
}
