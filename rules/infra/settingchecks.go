package infra

var settingChecks = []*check{&managementEndpoint, &agentAllowsAll}

var (
	managementEndpoint = check{
		name: "management-endpoint", cwe: 200,
		summary: "An application serves its management endpoints on the web",
		example: example{"application.properties", `management.endpoints.web.exposure.include=*`},
		why: "Spring's actuator can hand out the environment or the heap, with every secret in it, and can shut " +
			"the application down. Endpoints on a loopback address and profiles for development are not reported.",
		remedy: "expose only health, info and metrics",
	}
	agentAllowsAll = check{
		name: "agent-allows-all", cwe: 250,
		summary: "A coding agent's settings allow every command without asking",
		example: example{".claude/settings.json", `{"permissions": {"allow": ["Bash(*)"]}}`},
		why: "Text that the agent reads, in an issue or a dependency, can then make it run commands on the " +
			"machine of anyone who opens the repository.",
		remedy: "allow only the commands that the project needs",
	}
)
