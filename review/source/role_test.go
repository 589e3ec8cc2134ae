package source

import "testing"

func TestRoleOf(t *testing.T) {
	for want, paths := range map[Role][]string{
		Test: {
			"tests/a.py", "test_a.py", "conftest.py", "a_test.go", "a.test.js", "src/androidTest/A.kt", "OrderTests.cs",
			"TestOrder.java", "testcerts/a.pem", "net/forgetest/a.go", "Shop.UnitTests/A.cs", "e2e/a.js", "test2.py",
		},
		Product: {
			"backtest/views.py", "backtest.py", "backtest/run.go", "testimonials/a.js", "testnet/a.py", "latest.js",
			"contests/a.rb", "Attestation.java", "speedtest/a.php",
		},
		Example: {"examples/a.py", ".env.example"},
	} {
		for _, path := range paths {
			if got := RoleOf(path); got != want {
				t.Errorf("%s has the role %d, want %d", path, got, want)
			}
		}
	}
}
