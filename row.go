package machinespec

import (
	"reflect"
	"strconv"

	k8sschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/schema"
)

// row is a Definition without its type parameter. Several rows may read one Kubernetes
// kind, each into a type of its own.
type row struct {
	gvk                   k8sschema.GroupVersionKind
	apiVersion, shortName string
	goType                reflect.Type
	clusterScoped         bool
	related               bool
	builtIn               bool
	rules                 []finding.Rule
	reads                 []*row
	validate              func(value any, cluster *Set) finding.List
	plan                  func(old, next any, before, after *Set) finding.Impact
	extras
}

func rowsOf(kinds []Kind) (rows []*row) {
	for _, kind := range kinds {
		rows = append(rows, kind.row)
	}
	return rows
}

func (r *row) name() string { return r.gvk.Kind }

// owner names the row in a message about its failure.
func (r *row) owner() string { return "kind " + strconv.Quote(r.name()) }

func (r *row) kind() Kind {
	return Kind{Name: r.name(), APIVersion: r.apiVersion, Type: r.goType, row: r}
}

// secretKeys returns those of an importer's kind. Package secrets knows the built-in ones.
func (r *row) secretKeys() []string {
	if r.builtIn {
		return nil
	}
	return decode.TypeOf(r.goType).SecretKeys()
}

// isChecked is false for a kind that is only read, or has only a schema.
func (r *row) isChecked() bool {
	return r.validate != nil || r.parse != nil || !r.builtIn && !r.related
}

func (r *row) forSchema() schema.Kind {
	return schema.Kind{
		Name: r.name(), APIVersion: r.apiVersion, Namespaced: r.apiVersion != "" && !r.clusterScoped,
		Type: r.goType, Rules: r.schemaRules, Only: r.schemaOnly,
	}
}
