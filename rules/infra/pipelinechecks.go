package infra

var pipelineChecks = []*check{
	&envFileInjection, &poisonedArtifact, &writeAll, &allSecrets, &inheritedSecrets, &spoofableActor,
	&alwaysTrueCondition, &insecureCommands, &selfHostedFork, &unpinnedAction,
}

const aWorkflow = ".github/workflows/ci.yml"

var (
	envFileInjection = check{
		name: "env-file-injection", cwe: 74, blocks: true, others: "github-env",
		summary: "Text that a stranger wrote goes into the environment of later steps",
		example: example{aWorkflow, `
on: issues
jobs:
  build:
    steps:
      - env: {BODY: "${{ github.event.issue.body }}"}
        run: echo "NOTES=$BODY" >> "$GITHUB_ENV"`},
		why: "A line break in the text lets its author set any variable, such as `BASH_ENV`, and so run code. " +
			"This applies to `GITHUB_ENV`, `GITHUB_PATH` and GitLab's dotenv reports. It is an error if the job has " +
			"secrets.",
		remedy: "read the value from `env:` in the step that needs it",
	}
	poisonedArtifact = check{
		name: "poisoned-artifact", cwe: 829, others: "dangerous-triggers",
		summary: "A privileged workflow runs an artifact that a fork's run made",
		example: example{aWorkflow, `
on: workflow_run
jobs:
  build:
    steps:
      - uses: actions/download-artifact@v4
        with: {run-id: "${{ github.event.workflow_run.id }}"}
      - run: ./publish.sh`},
		why: "A job that `workflow_run` starts has the repository's secrets, and a stranger's request decides " +
			"what the artifact contains.",
		remedy: "download it into a folder outside the checkout, and only read it as data",
	}
	writeAll = check{
		name: "write-all", cwe: 250, others: "excessive-permissions CKV2_GHA_1",
		summary: "A workflow's token may write everything",
		example: example{aWorkflow, `permissions: write-all`},
		why:     "Any action in the job can then push code, publish packages and change releases.",
		remedy:  "list the permissions that the job needs",
	}
	allSecrets = check{
		name: "all-secrets", cwe: 200, others: "overprovisioned-secrets",
		summary: "A pipeline hands out all its secrets at once",
		example: example{aWorkflow, `
env:
  SECRETS: ${{ toJSON(secrets) }}`},
		why: "`toJSON(secrets)` gives a step every secret of the repository and its organisation. " +
			"GitLab's `CI_DEBUG_TRACE` prints every variable into the job's log.",
		remedy: "pass only the secrets that the step needs, each by its name",
	}
	inheritedSecrets = check{
		name: "inherited-secrets", cwe: 200, others: "secrets-inherit",
		summary: "Another repository's workflow inherits all secrets",
		example: example{aWorkflow, `
on: push
jobs:
  build:
    uses: someone/ci/.github/workflows/build.yml@v1
    secrets: inherit`},
		why: "Whoever can change that workflow gets all your secrets. It is not reported if the workflow belongs " +
			"to the project's own account, as a manifest or a badge in the README names it.",
		remedy: "pass only the secrets that the workflow needs, each by its name",
	}
	spoofableActor = check{
		name: "spoofable-actor", cwe: 290, others: "bot-conditions",
		summary: "A condition trusts a name that an attacker can arrange",
		example: example{aWorkflow, `
on: pull_request_target
jobs:
  build:
    if: github.actor == 'dependabot[bot]'`},
		why: "`github.actor` is whoever acted last, and a stranger can make a bot act on their own request. In " +
			"GitLab, anyone can choose a commit's author or their own display name.",
		remedy: "test `github.event.pull_request.user.login`, or `GITLAB_USER_LOGIN`",
	}
	alwaysTrueCondition = check{
		name: "always-true-condition", cwe: 571, others: "unsound-condition unsound-contains",
		summary: "A condition holds more often than it seems to",
		example: example{aWorkflow, `
on: push
jobs:
  build:
    if: ${{ inputs.tested }} && ${{ inputs.approved }}`},
		why: "Any text outside `${{ }}`, even a final line break, turns the condition into a string, which is " +
			"always true. Likewise, `contains('main release', x)` is true for any part of that string, such as " +
			"`ease`.",
		remedy: "write one expression without `${{ }}`, and test membership with `fromJSON('[...]')`",
	}
	insecureCommands = check{
		name: "insecure-commands", cwe: 74, others: "insecure-commands CKV_GHA_1",
		summary: "A workflow allows the retired set-env and add-path commands",
		example: example{aWorkflow, `
env:
  ACTIONS_ALLOW_UNSECURE_COMMANDS: true`},
		why:    "Anything that a step prints can then set variables for the steps that follow.",
		remedy: "write to `GITHUB_ENV` and `GITHUB_PATH` instead",
	}
	selfHostedFork = check{
		name: "self-hosted-fork", cwe: 829, others: "self-hosted-runner",
		summary: "A request's code runs on the project's own runner",
		example: example{aWorkflow, `
on: pull_request
jobs:
  build:
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4`},
		why: "In a public repository anyone can open a request, and what its code leaves on the machine can " +
			"attack later jobs. A job is not reported if it has an environment, or a condition on the request's " +
			"origin or labels.",
		remedy: "use a hosted runner, or run the job only for requests from this repository",
	}
	unpinnedAction = check{
		name: "unpinned-action", cwe: 829, others: "unpinned-uses",
		summary: "A pipeline follows someone else's branch, or loses a pin",
		example: example{aWorkflow, `
on: push
jobs:
  build:
    steps:
      - uses: someone/deploy@main`},
		why: "Whatever is pushed to that branch next will run with your repository's secrets. A version's tag is " +
			"reported only if it replaces a commit id.",
		remedy: "name a full commit id",
	}
)
