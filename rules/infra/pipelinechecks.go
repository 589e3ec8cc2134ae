package infra

var pipelineChecks = []*check{
	&envFileInjection, &poisonedArtifact, &writeAll, &allSecrets, &inheritedSecrets, &spoofableActor,
	&alwaysTrueCondition, &insecureCommands, &selfHostedFork, &unpinnedAction,
}

var (
	envFileInjection = check{
		name: "env-file-injection", cwe: 74, blocks: true, others: "github-env",
		summary: "Text that a stranger wrote goes into the environment of later steps",
		why: "A line break in it sets any variable, such as `BASH_ENV` or `LD_PRELOAD`, and so runs code. That holds " +
			"for `GITHUB_ENV`, `GITHUB_PATH` and GitLab's dotenv reports. It blocks where the job has secrets.",
		remedy: "read the value from `env:` in the step that needs it",
	}
	poisonedArtifact = check{
		name: "poisoned-artifact", cwe: 829, others: "dangerous-triggers",
		summary: "A privileged workflow runs an artifact that a fork's run made",
		why:     "Under `workflow_run` a job has the repository's secrets, but the artifact's content is a stranger's.",
		remedy:  "download it into a folder outside the checkout, and only read it as data",
	}
	writeAll = check{
		name: "write-all", cwe: 250, others: "excessive-permissions CKV2_GHA_1",
		summary: "A workflow's token may write everything",
		why:     "Any action in the job can then push code, publish packages and change releases.",
		remedy:  "list the permissions that the job needs",
	}
	allSecrets = check{
		name: "all-secrets", cwe: 200, others: "overprovisioned-secrets",
		summary: "A pipeline hands out all its secrets at once",
		why: "`toJSON(secrets)` gives a step every secret of the repository and its organisation. " +
			"GitLab's `CI_DEBUG_TRACE` prints every variable into the job's log.",
		remedy: "pass only the secrets that the step needs, each by its name",
	}
	inheritedSecrets = check{
		name: "inherited-secrets", cwe: 200, others: "secrets-inherit",
		summary: "Another repository's workflow inherits all secrets",
		why: "Whoever can change that workflow gets them. An account that the project's manifest or badge gives as " +
			"its home " +
			"is left alone.",
		remedy: "pass only the secrets that the workflow needs, each by its name",
	}
	spoofableActor = check{
		name: "spoofable-actor", cwe: 290, others: "bot-conditions",
		summary: "A condition trusts a name that an attacker can arrange",
		why: "`github.actor` is whoever acted last, and a stranger can make a bot act on their own request. " +
			"In GitLab, a commit's author and a user's display name are free text.",
		remedy: "test `github.event.pull_request.user.login`, or `GITLAB_USER_LOGIN`",
	}
	alwaysTrueCondition = check{
		name: "always-true-condition", cwe: 571, others: "unsound-condition unsound-contains",
		summary: "A condition holds more often than it seems to",
		why: "Any text around `${{ }}`, even a final line break, makes an `if:` a text that is never empty. " +
			"`contains('a b', x)` holds for every part of that text.",
		remedy: "write one expression without `${{ }}`, and test membership with `fromJSON('[...]')`",
	}
	insecureCommands = check{
		name: "insecure-commands", cwe: 74, others: "insecure-commands CKV_GHA_1",
		summary: "A workflow allows the retired set-env and add-path commands",
		why:     "Anything that a step prints can then set variables for the steps that follow.",
		remedy:  "write to `GITHUB_ENV` and `GITHUB_PATH` instead",
	}
	selfHostedFork = check{
		name: "self-hosted-fork", cwe: 829, others: "self-hosted-runner",
		summary: "A request's code runs on the project's own runner",
		why: "In a public repository anyone can open a request, and what it leaves on the machine meets later jobs. " +
			"A job with an environment, or with a condition on the request's origin or labels, is left alone.",
		remedy: "use a hosted runner, or run the job only for requests from this repository",
	}
	unpinnedAction = check{
		name: "unpinned-action", cwe: 829, others: "unpinned-uses",
		summary: "A pipeline follows someone else's branch, or loses a pin",
		why: "The next push there runs with this repository's secrets. A version's tag is left alone, unless it " +
			"replaces a commit.",
		remedy: "name a full commit id",
	}
)
