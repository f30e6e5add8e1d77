package kmetal

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
)

// How Kubernetes names ServiceAccounts and their groups.
const (
	accountPrefix    = "system:serviceaccount:"
	allAccounts      = "system:serviceaccounts"
	allAuthenticated = "system:authenticated"
)

const (
	kubeSystem      = "kube-system"
	leaveKubeSystem = "keep the accounts that own Tenants in another namespace"
)

func group(name string) Subject { return Subject{Kind: SubjectGroup, Name: name} }

// accountNamespace returns the namespace of a subject that is a ServiceAccount, or is
// the group of those in one namespace. For any other it returns "".
func (s Subject) accountNamespace() string {
	if s.Kind == SubjectGroup {
		if namespace, ok := strings.CutPrefix(s.Name, allAccounts+":"); ok {
			return namespace
		}
		return ""
	}
	rest, isAccount := strings.CutPrefix(s.Name, accountPrefix)
	if namespace, name, _ := strings.Cut(rest, ":"); isAccount && hasFormat(namespace, "dns-label") && isName(name) {
		return namespace
	}
	return ""
}

// mayBePeople is false for ServiceAccounts and their groups.
func (s Subject) mayBePeople() bool {
	return s.Kind != SubjectServiceAccount && !strings.HasPrefix(s.Name, accountPrefix) &&
		s != group(allAccounts) && !strings.HasPrefix(s.Name, allAccounts+":")
}

// coveredBy reports whether users is certain to match the subject.
func (s Subject) coveredBy(users sets.Set[Subject]) bool {
	namespace := s.accountNamespace()
	return users.HasAny(s, group(allAuthenticated)) || namespace != "" && users.HasAny(group(allAccounts), group(allAccounts+":"+namespace))
}

func (c *checker) tenancy(given *MultiTenancy, path *field.Path) {
	tenancy, users := orZero(given), path.Child("users")
	if len(tenancy.Users) == 0 {
		at := users
		if given == nil {
			at = path
		}
		c.Add(ruleNoUsers.At(at, "multiTenancy lists no users, so Capsule is installed but enforces nothing").
			WithHint("list the groups that Tenant owners come from in multiTenancy.users"))
	}
	for i, user := range tenancy.Users {
		c.subjectName(user, users.Index(i).Child("name"))
		if user.accountNamespace() == kubeSystem {
			c.Add(ruleKubeSystemUser.At(users.Index(i).Child("name"), "%s has no effect, as Capsule never takes kube-system's ServiceAccounts as users", user.describe()).
				WithHint(leaveKubeSystem))
		}
	}
	owned := c.owners(tenancy.Users, users)
	for i, administrator := range tenancy.Administrators {
		at := path.Child("administrators").Index(i)
		c.subjectName(administrator, at.Child("name"))
		if tenant, ok := owned[administrator]; ok {
			c.Add(ruleAdministratorOwns.At(at, "%s owns Tenant %s, and as an administrator would own every other too", administrator.describe(), tenant).
				WithHint("keep administrators for platform operators and GitOps accounts"))
		}
	}
	c.ignoredGroups(tenancy, owned, path.Child("ignoreUserWithGroups"))
	if tenancy.AllowServiceAccountPromotion {
		c.Add(rulePromotion.At(path.Child("allowServiceAccountPromotion"), "Tenant owners can make ServiceAccounts owners that this spec never names"))
	}
}

func (c *checker) subjectName(subject Subject, path *field.Path) {
	switch {
	case subject.Kind == SubjectServiceAccount && subject.Name != "" && subject.accountNamespace() == "":
		name := "NAME"
		if isName(subject.Name) {
			name = subject.Name
		}
		c.Add(ruleAccountName.At(path, "%q is not how the API server names a ServiceAccount, so it matches nobody", subject.Name).
			WithHint("write %sNAMESPACE:%s", accountPrefix, name))
	case subject.Kind == SubjectGroup && strings.HasPrefix(subject.Name, accountPrefix):
		namespace, _, _ := strings.Cut(strings.TrimPrefix(subject.Name, accountPrefix), ":")
		c.Add(ruleAccountGroup.At(path, "%q is no group that Kubernetes assigns, so it matches no ServiceAccount", subject.Name).
			WithFix(finding.Set(allAccounts+":"+namespace), "write VALUE, with an s, or use kind ServiceAccount"))
	case subject.Kind == SubjectGroup && strings.HasPrefix(subject.Name, allAccounts+":") && !hasFormat(subject.accountNamespace(), "dns-label"):
		c.Add(ruleAccountGroup.At(path, "%q does not end in the name of a namespace, so it matches no ServiceAccount", subject.Name).
			WithHint("write %s:NAMESPACE, or use kind ServiceAccount for one account", allAccounts))
	}
}

// owners reports the Tenant owners that users does not cover, and returns the first Tenant of each owner.
func (c *checker) owners(users []Subject, path *field.Path) map[Subject]string {
	listed := sets.New(users...)
	people := slices.IndexFunc(users, func(user Subject) bool { return user.Kind == SubjectGroup && user.mayBePeople() })
	owned := map[Subject]string{}
	for tenant := range c.tenants.all {
		for _, owner := range tenant.Spec.Owners {
			if _, seen := owned[owner]; seen || owner.Name == "" {
				continue
			}
			owned[owner] = tenant.Name
			switch {
			case owner.accountNamespace() == kubeSystem && !listed.HasAny(owner, owner.entry()): // Those are reported where they are listed.
				c.Add(ruleKubeSystemUser.At(path, "%s owns Tenant %s, but Capsule never takes kube-system's ServiceAccounts as users, whatever is listed",
					owner.describe(), tenant.Name).WithHint(leaveKubeSystem).WithRelated(path))
			case owner.coveredBy(listed):
			case people >= 0 && owner.mayBePeople():
				c.Add(ruleOwnerUnconfirmed.At(path, "%s owns Tenant %s, and is confined to it only if in a listed group such as %q",
					owner.describe(), tenant.Name, users[people].Name).WithHint("check with your identity provider").WithRelated(path))
			default:
				c.Add(ruleOwnerNotListed.At(path, "%s owns Tenant %s but is not in users, so its namespaces escape every quota and policy",
					owner.describe(), tenant.Name).WithFix(finding.Insert(owner.entry()).At(path), "add "+owner.entry().describe()).WithRelated(path))
			}
		}
	}
	return owned
}

// entry is the usual way to list the subject in users.
func (s Subject) entry() Subject {
	if namespace := s.accountNamespace(); namespace != "" {
		return group(allAccounts + ":" + namespace)
	}
	return s
}

func (c *checker) ignoredGroups(tenancy MultiTenancy, owned map[Subject]string, path *field.Path) {
	const hint = "ignore only a group that holds no Tenant owner, such as the platform team's"
	owners := slices.SortedFunc(maps.Keys(owned), func(a, b Subject) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	for i, name := range tenancy.IgnoreUserWithGroups {
		ignored := sets.New(group(name))
		isIgnored := func(s Subject) bool { return name != "" && s.coveredBy(ignored) }
		if k := slices.IndexFunc(owners, isIgnored); k >= 0 {
			c.Add(ruleGroupIgnored.At(path.Index(i), "%s owns Tenant %s, but bypasses Capsule as group %q is ignored",
				owners[k].describe(), owned[owners[k]], name).WithHint(hint))
		} else if k := slices.IndexFunc(tenancy.Users, isIgnored); k >= 0 {
			c.Add(ruleGroupIgnored.At(path.Index(i), "%s is in users, but bypasses Capsule as group %q is ignored",
				tenancy.Users[k].describe(), name).WithHint(hint))
		}
	}
}
