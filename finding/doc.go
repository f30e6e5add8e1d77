// Package finding holds what every machinespec validator returns: a [List] of
// problems, each with a rule, a severity, a field path and a message.
//
// An operator turns a list into an API error and admission warnings:
//
//	findings := machineclass.Validate(class, machineclass.Related{})
//	if errs := findings.FieldErrors(); len(errs) > 0 {
//		return findings.Warnings(), apierrors.NewInvalid(groupKind, class.Name, errs)
//	}
//	return findings.Warnings(), nil
//
// Any other program calls [List.Err].
package finding
