// Package embedded runs the NATS server inside `pendra up`, and configures one that runs apart.
package embedded

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/pendra/pendra/internal/reach"
)

// users gives one user for each service that the reach table gives subjects.
func users(passwords map[reach.Name]string) (all []*server.User) {
	for _, s := range reach.Table {
		if s.UsesBroker() {
			publish, subscribe := s.Subjects()
			all = append(all, &server.User{
				Username:    string(s.Name),
				Password:    passwords[s.Name],
				Permissions: &server.Permissions{Publish: only(publish), Subscribe: only(subscribe)},
			})
		}
	}
	return all
}

// Config gives the same users to a NATS server that runs on its own.
func Config(passwords map[reach.Name]string) []byte {
	config := []byte("listen: 0.0.0.0:4222\nhttp: 127.0.0.1:8222\nauthorization { users = [\n")
	for _, user := range users(passwords) {
		config = fmt.Appendf(config, "  {user: %q, password: %q, permissions: {publish: %s, subscribe: %s}}\n",
			user.Username, user.Password, spell(user.Permissions.Publish), spell(user.Permissions.Subscribe))
	}
	return append(config, "] }\n"...)
}

func spell(permission *server.SubjectPermission) string {
	verb, subjects := "allow", permission.Allow
	if len(subjects) == 0 {
		verb, subjects = "deny", permission.Deny
	}
	return fmt.Sprintf(`{%s: ["%s"]}`, verb, strings.Join(subjects, `", "`))
}

// Start serves on a free loopback port.
func Start(passwords map[reach.Name]string) (*server.Server, error) {
	options := &server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true, NoSystemAccount: true, Users: users(passwords)}
	broker, err := server.NewServer(options)
	if err != nil {
		return nil, fmt.Errorf("configure NATS: %w", err)
	}
	broker.Start()
	if !broker.ReadyForConnections(10 * time.Second) {
		broker.Shutdown()
		return nil, errors.New("NATS could not listen on 127.0.0.1")
	}
	return broker, nil
}

// only denies everything outright where nothing is allowed, since NATS reads an empty allow-list as no limit.
func only(subjects []string) *server.SubjectPermission {
	if len(subjects) == 0 {
		return &server.SubjectPermission{Deny: []string{">"}}
	}
	return &server.SubjectPermission{Allow: subjects}
}
