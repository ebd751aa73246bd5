package say

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// forPeople are the folders whose refusals a person may read. Elsewhere they are for agents and operators.
var forPeople = regexp.MustCompile(`^(services/queue/|internal/(proposal|picture|pagecard|refusal|say|timezone)/)`)

// value is an expression, or one of a call's results.
type value struct {
	ast.Expr
	result int
}

// record notes every assignment, argument and return below node.
func (s *source) record(node ast.Node, results *types.Tuple) {
	ast.Inspect(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Body != nil {
				s.record(node.Body, s.info.Defs[node.Name].Type().(*types.Signature).Results())
			}
			return false
		case *ast.FuncLit:
			s.record(node.Body, s.info.TypeOf(node).(*types.Signature).Results())
			return false
		case *ast.ReturnStmt:
			for i := range results.Len() {
				s.assign(results.At(i), node.Results, i)
			}
		case *ast.AssignStmt:
			for i, target := range node.Lhs {
				s.assign(s.object(target), node.Rhs, i)
			}
		case *ast.ValueSpec:
			for i, name := range node.Names {
				s.assign(s.object(name), node.Values, i)
			}
		case *ast.RangeStmt:
			s.assign(s.object(node.Value), []ast.Expr{node.X}, 0)
		case *ast.CompositeLit:
			s.recordFields(node)
		case *ast.CallExpr:
			s.recordArguments(node)
		}
		return true
	})
}

func (s *source) assign(target types.Object, from []ast.Expr, index int) {
	variable, ok := target.(*types.Var)
	if !ok || len(from) == 0 {
		return
	}
	given := value{from[0], index}
	if len(from) > 1 {
		given = value{Expr: from[index]}
	}
	s.given[variable.Origin()] = append(s.given[variable.Origin()], given)
}

func (s *source) recordFields(literal *ast.CompositeLit) {
	fields, ok := s.info.TypeOf(literal).Underlying().(*types.Struct)
	for i := 0; ok && i < len(literal.Elts); i++ {
		if pair, keyed := literal.Elts[i].(*ast.KeyValueExpr); keyed {
			s.assign(s.object(pair.Key), []ast.Expr{pair.Value}, 0)
		} else {
			s.assign(fields.Field(i), literal.Elts, i)
		}
	}
}

func (s *source) recordArguments(call *ast.CallExpr) {
	if file := s.fileOf(call); s.callee(call) == "internal/refusal.New" && (!forPeople.MatchString(file) || strings.Contains(file, "/admin/")) {
		format, _ := s.constant(call.Args[2])
		s.forAgents[format] = true
		return
	}
	for i := range call.Args {
		if parameter := s.receiverOf(call, i); parameter != nil {
			s.assign(parameter, call.Args, i)
		}
	}
}

// receiverOf gives the parameter that takes a call's argument.
func (s *source) receiverOf(call *ast.CallExpr, argument int) *types.Var {
	if function, ok := s.info.TypeOf(call.Fun).(*types.Signature); ok && function.Params().Len() > 0 {
		return function.Params().At(min(argument, function.Params().Len()-1)).Origin()
	}
	return nil
}

// passesOn are the library functions whose result is made of their arguments.
var passesOn = regexp.MustCompile(`^(append|cmp\.Or|slices\.(Clone|Concat)|strings\.(Join|TrimSpace|ToLower|ToUpper))$`)

// trace follows values back to where they are made. It enters each variable once for each call.
type trace struct {
	*source
	// visit sees each expression that is not a variable, and says whether to look inside it.
	visit func(ast.Expr) bool
	seen  map[[2]any]bool
}

func (s *source) trace(values []value, visit func(ast.Expr) bool) {
	t := trace{s, visit, map[[2]any]bool{}}
	for _, v := range values {
		t.value(v, nil)
	}
}

// origins are all the expressions that values come from.
func (s *source) origins(values []value) map[ast.Expr]bool {
	found := map[ast.Expr]bool{}
	s.trace(values, func(expr ast.Expr) bool {
		found[expr] = true
		return true
	})
	return found
}

// value takes the calls whose results it is following, so that a helper's result is not mixed with its other callers'.
func (t trace) value(v value, within []*ast.CallExpr) {
	inside := func(exprs ...ast.Expr) {
		for _, expr := range exprs {
			t.value(value{Expr: expr}, within)
		}
	}
	if variable, ok := t.object(v.Expr).(*types.Var); ok && len(t.given[variable.Origin()]) > 0 {
		t.variable(variable.Origin(), within)
		return
	} else if ok && !variable.IsField() || !t.visit(v.Expr) {
		return
	}
	switch expr := ast.Unparen(v.Expr).(type) {
	case *ast.BinaryExpr:
		inside(expr.X, expr.Y)
	case *ast.IndexExpr:
		inside(expr.X)
	case *ast.KeyValueExpr:
		inside(expr.Value)
	case *ast.CompositeLit:
		if _, isStruct := t.info.TypeOf(expr).Underlying().(*types.Struct); !isStruct {
			inside(expr.Elts...)
		}
	case *ast.CallExpr:
		if function, ok := t.info.TypeOf(expr.Fun).(*types.Signature); !ok || passesOn.MatchString(t.callee(expr)) {
			inside(expr.Args...)
		} else if v.result < function.Results().Len() {
			t.variable(function.Results().At(v.result).Origin(), append(slices.Clip(within), expr))
		}
	}
}

func (t trace) variable(variable *types.Var, within []*ast.CallExpr) {
	var call *ast.CallExpr
	if len(within) > 0 {
		call = within[len(within)-1]
	}
	key := [2]any{variable, call}
	if t.seen[key] {
		return
	}
	t.seen[key] = true
	isParameter := false
	for i := 0; call != nil && i < len(call.Args); i++ {
		if t.receiverOf(call, i) == variable {
			isParameter = true
			t.value(value{Expr: call.Args[i]}, within[:len(within)-1])
		}
	}
	for _, given := range t.given[variable] {
		if !isParameter {
			t.value(given, within)
		}
	}
}
