// Package spectest generates documents for your tests: valid ones, and ones with exactly
// one mistake. Each comes with its related objects. The package links no test framework.
//
//	func FuzzReconcile(f *testing.F) {
//		classes := spectest.MachineClass()
//		classes.Seed(f)
//		f.Fuzz(func(t *testing.T, data []byte) {
//			sample := classes.Valid(data)
//			reconcile(t, sample.Value, sample.Related.Secrets)
//		})
//	}
//
// A sample is made from bytes: a fuzzer's, or those that [Bytes] draws from a source of
// random numbers. Any bytes will do, and no bytes give the plainest sample. Each choice is
// read from a fixed place in them, so changing one byte changes only a few choices.
//
// The same bytes give the same sample within a release. A later release may give another,
// as it covers more fields and rules.
package spectest
