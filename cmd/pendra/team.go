package main

import (
	"context"
	"fmt"
	"io"

	"github.com/pendra/pendra/internal/instance"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

// inTeam is the flag of every command that works within a team.
type inTeam struct {
	Team string `env:"PENDRA_TEAM" placeholder:"NAME" help:"The team's name or id. Needed once there are several."`
}

type teamCommands struct {
	Create teamCreate `cmd:"" help:"Add a team and print its owner's link."`
	List   teamList   `cmd:"" help:"List the teams."`
	Link   teamLink   `cmd:"" help:"Print a new link at which a team's owner sets a password."`
	Delete teamDelete `cmd:"" help:"Delete a team with its members, accounts, history and secrets."`
}

type teamCreate struct {
	Name string `arg:"" help:"The team's name."`
}

func (c *teamCreate) Run(ctx context.Context, admin instance.Admin, out io.Writer) error {
	created, err := admin.CreateTeam(ctx, &pendrav1.CreateTeamRequest{Name: c.Name})
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "Added the team. Admin commands now need --team.")
	return printLink(out, created.GetLink())
}

type teamList struct{}

func (*teamList) Run(ctx context.Context, admin instance.Admin, out io.Writer) error {
	listed, err := admin.ListTeams(ctx, &pendrav1.ListTeamsRequest{})
	if err != nil {
		return err
	}
	var rows [][]string
	for _, team := range listed.GetTeams() {
		rows = append(rows, []string{team.GetName(), team.GetId()})
	}
	return printTable(out, []string{"NAME", "ID"}, rows)
}

type teamDelete struct {
	Name string `arg:"" help:"The team's name or id."`
	Yes  bool   `help:"Delete it. Without this, the command only says what would go."`
}

func (c *teamDelete) Run(ctx context.Context, admin instance.Admin, out io.Writer) error {
	goes, err := admin.DeleteTeam(ctx, &pendrav1.DeleteTeamRequest{Team: c.Name, Confirmed: c.Yes})
	if err != nil {
		return err
	}
	what := fmt.Sprintf("the team %s (members: %d, accounts: %d, proposals: %d)", goes.GetTeam().GetName(), goes.GetMembers(), goes.GetAccounts(), goes.GetProposals())
	if !c.Yes {
		return fmt.Errorf("nothing was deleted; add --yes to delete %s for good, with its secrets and audit log", what)
	}
	_, err = fmt.Fprintf(out, "Deleted %s. Nothing changed on any platform.\n", what)
	return err
}

type teamLink struct {
	inTeam
	Member string `placeholder:"NAME" help:"The name with which the person signs in. Needed where the team has several owners."`
}

func (c *teamLink) Run(ctx context.Context, admin instance.Admin, out io.Writer) error {
	created, err := admin.CreateOwnerLink(ctx, &pendrav1.CreateOwnerLinkRequest{Team: c.Team, Member: c.Member})
	if err != nil {
		return err
	}
	return printLink(out, created.GetLink())
}

func printLink(out io.Writer, link *pendrav1.OwnerLink) error {
	who := "The owner of " + link.GetTeam()
	if link.GetMember() != "" {
		who = printable(link.GetMember()) + ", of the team " + link.GetTeam() + ","
	}
	_, err := fmt.Fprintf(out, "%s sets a password at this link, which works once, within 24 hours:\n\n  %s\n\n", who, link.GetUrl())
	return err
}
