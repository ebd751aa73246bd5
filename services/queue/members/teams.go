// Package members keeps teams, the people in them, and their sign-ins.
package members

import (
	"context"
	"fmt"
	"strings"

	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/timezone"
	"github.com/pendra/pendra/services/queue/accounts"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

const firstTeamName = "main"

// Roster is the way to teams and members.
type Roster struct {
	// Deleted is called after a team has been deleted.
	Deleted func(ctx context.Context, by store.Actor)

	db       *store.DB
	panelURL string
}

// NewRoster makes links under panelURL.
func NewRoster(db *store.DB, panelURL string) *Roster {
	return &Roster{db: db, panelURL: panelURL, Deleted: func(context.Context, store.Actor) {}}
}

// Team is a team and its first owner, as whom the command line acts.
type Team struct {
	Name  string
	Owner store.Actor
	// OwnerName is empty until the owner has chosen one.
	OwnerName        string
	OwnerHasPassword bool
}

// Teams lists the teams, oldest first.
func (r *Roster) Teams(ctx context.Context) ([]Team, error) {
	rows, err := r.db.ListTeams(ctx)
	teams := make([]Team, len(rows))
	for i, row := range rows {
		teams[i] = Team{row.Name, store.Actor{Team: row.ID, Member: row.OwnerID, Via: store.ViaCLI}, row.OwnerName, row.OwnerHasPassword}
	}
	return teams, err
}

// FindTeam finds a team by name or id. An empty name does while there is only one team.
func (r *Roster) FindTeam(ctx context.Context, wanted string) (Team, error) {
	teams, err := r.Teams(ctx)
	if err != nil {
		return Team{}, err
	}
	wanted = strings.Join(strings.Fields(wanted), " ")
	names := make([]string, len(teams))
	for i, team := range teams {
		if wanted == "" && len(teams) == 1 || strings.EqualFold(wanted, team.Name) || strings.EqualFold(wanted, team.Owner.Team.String()) {
			return team, nil
		}
		names[i] = team.Name
	}
	if len(teams) == 0 {
		return Team{}, refusal.New(refusal.NotFound, "team", "There is no team. Add one with `pendra team create`.")
	}
	if wanted == "" {
		return Team{}, refusal.New(refusal.InvalidParameter, "team", "There are several teams. Name one with --team: %s.", refusal.Listing(names))
	}
	return Team{}, refusal.New(refusal.NotFound, "team", "There is no team %q. The teams are: %s.", wanted, refusal.Listing(names))
}

// EnsureFirstTeam makes a team if there is none.
func (r *Roster) EnsureFirstTeam(ctx context.Context) error {
	return r.db.Change(ctx, func(q *store.Queries) error {
		if err := q.LockTeams(ctx); err != nil {
			return err
		}
		teams, err := q.ListTeams(ctx)
		if err == nil && len(teams) == 0 {
			_, err = createTeam(ctx, q, firstTeamName)
		}
		return err
	})
}

// CreateTeam adds a team with an owner and a feed account.
func (r *Roster) CreateTeam(ctx context.Context, name string) (team Team, err error) {
	if name, err = typed.Name("name", say.Later("The team's name"), name, 64); err != nil {
		return Team{}, err
	}
	err = r.db.Change(ctx, func(q *store.Queries) error {
		team, err = createTeam(ctx, q, name)
		return err
	})
	return team, err
}

func createTeam(ctx context.Context, q *store.Queries, name string) (Team, error) {
	row, err := q.CreateTeam(ctx, name)
	if database.Violates(err, "teams_name") {
		return Team{}, refusal.New(refusal.Conflict, "name", "There is already a team called %s.", name)
	} else if err != nil {
		return Team{}, err
	}
	owner := store.Actor{Team: row.TeamID, Member: row.MemberID, Via: store.ViaCLI}
	if err := q.Audit(ctx, owner, "create_team", row.TeamID, name); err != nil {
		return Team{}, err
	}
	if err := accounts.AddStarter(ctx, q, owner); err != nil {
		return Team{}, err
	}
	return Team{Name: name, Owner: owner}, q.MarkSample(ctx, store.MarkSampleParams{TeamID: row.TeamID, Name: "feed", Sample: accounts.Starter})
}

// SetTimeZone changes the zone in which the team's days and times are read.
func (r *Roster) SetTimeZone(ctx context.Context, by store.Actor, over typed.Version, name string) error {
	name = strings.ReplaceAll(strings.TrimSpace(name), " ", "_")
	if _, err := timezone.Load(name); err != nil {
		return err
	}
	return r.db.Change(ctx, func(q *store.Queries) error {
		saved, err := q.LockTeamSettings(ctx, by.Team)
		if err != nil {
			return err
		}
		if err := over.Check(typed.VersionOf(saved.TimeZone), typed.VersionOf(name)); err != nil {
			return err
		}
		if err := q.SetTimeZone(ctx, store.SetTimeZoneParams{ID: by.Team, TimeZone: name}); err != nil {
			return err
		}
		return q.Audit(ctx, by, "set_time_zone", by.Team, name)
	})
}

// SetDelays changes how long an approved post waits to be undone, and how late one may be and still go out.
func (r *Roster) SetDelays(ctx context.Context, by store.Actor, over typed.Version, undoSeconds, lateMinutes string) error {
	undo, err := typed.Number("undoSeconds", say.Later("The time to undo"), undoSeconds, 0, 3600)
	if err != nil {
		return err
	}
	// A shorter limit would turn back a post that only waited for a look-up.
	late, err := typed.Number("lateMinutes", say.Later("The limit on lateness"), lateMinutes, 10, 7*24*60)
	if err != nil {
		return err
	}
	return r.db.Change(ctx, func(q *store.Queries) error {
		saved, err := q.LockTeamSettings(ctx, by.Team)
		if err != nil {
			return err
		}
		if err := over.Check(typed.VersionOf(saved.UndoSeconds, saved.LateSeconds), typed.VersionOf(undo, late*60)); err != nil {
			return err
		}
		if err := q.SetDelays(ctx, store.SetDelaysParams{ID: by.Team, UndoSeconds: undo, LateSeconds: late * 60}); err != nil {
			return err
		}
		return q.Audit(ctx, by, "set_delays", by.Team, fmt.Sprintf("undo %d s, late %d min", undo, late))
	})
}
