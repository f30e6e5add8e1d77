package cpms

// Default sets apiVersion and kind, and fills in what the API server would: three replicas,
// the Inactive state and the RollingUpdate strategy. It does nothing to nil.
func Default(set *ControlPlaneMachineSet) {
	if set == nil {
		return
	}
	set.SetGroupVersionKind(GroupVersion.WithKind(setKind))
	spec := &set.Spec
	spec.Replicas, spec.State, spec.Strategy.Type = new(spec.replicas()), new(spec.state()), new(spec.strategy())
}

func (s *Spec) replicas() int32        { return valueOr(s.Replicas, 3) }
func (s *Spec) state() State           { return valueOr(s.State, Inactive) }
func (s *Spec) strategy() StrategyType { return valueOr(s.Strategy.Type, RollingUpdate) }

func valueOr[T any](pointer *T, fallback T) T {
	if pointer == nil {
		return fallback
	}
	return *pointer
}

func nilIfEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
