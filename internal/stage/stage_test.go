package stage

import (
	"slices"
	"strings"
	"testing"

	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/role"
)

func TestNoStageHoldsAnInternetToolAndAnAccountTool(t *testing.T) {
	for _, r := range Roles {
		for _, inChain := range []bool{false, true} {
			internet, account := false, false
			for _, name := range Tools(r, inChain) {
				tool := contract.Named(name)
				internet = internet || tool.ReadsInternet()
				account = account || tool.Request.Descriptor().Fields().ByName("account") != nil
				if tool.Writes() && !inChain || strings.Contains(name, "article") || slices.Equal(tool.Roles, []role.Role{role.Operator}) {
					t.Errorf("a %s stage has %s (in the chain: %t)", role.Name(r), name, inChain)
				}
			}
			if internet == account || internet != (Stage{Role: r}).ReadsInternet() {
				t.Errorf("a %s stage: internet %t, account %t", role.Name(r), internet, account)
			}
		}
	}
}

func TestTheInstructionsThatShipNameOnlyTheirStagesTools(t *testing.T) {
	for _, s := range shipped {
		instruction := DefaultInstruction(s.Name)
		if instruction == "" {
			t.Errorf("%s has no instruction", s.Name)
		}
		for _, tool := range contract.Tools() {
			if strings.Contains(instruction, tool.Name) && !slices.Contains(Tools(s.Role, s.Chain), tool.Name) {
				t.Errorf("%s is told to use %s, which it lacks", s.Name, tool.Name)
			}
		}
	}
}
