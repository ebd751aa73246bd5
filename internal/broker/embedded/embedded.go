// Package embedded runs the NATS server inside `pendra up`.
package embedded

import (
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/pendra/pendra/internal/reach"
)

// Start serves on a free loopback port, with one user for each service that the reach table gives subjects.
func Start(passwords map[reach.Name]string) (*server.Server, error) {
	options := &server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true, NoSystemAccount: true}
	for _, s := range reach.Table {
		if !s.UsesBroker() {
			continue
		}
		publish, subscribe := s.Subjects()
		options.Users = append(options.Users, &server.User{
			Username:    string(s.Name),
			Password:    passwords[s.Name],
			Permissions: &server.Permissions{Publish: only(publish), Subscribe: only(subscribe)},
		})
	}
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
