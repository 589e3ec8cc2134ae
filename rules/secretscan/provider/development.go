package provider

// development holds source hosts, build services, registries and developers' tools.
var development = []Provider{
	{Name: "GitHub",
		Revoke: "revoke it at github.com/settings/tokens, or in the settings of the app that it belongs to",
		Formats: []Format{
			{Kind: "personal access token", Shapes: "ghp_{b62:36-251}", Check: base62Checksum},
			{Kind: "OAuth token", Shapes: "gho_{b62:36-251}", Check: base62Checksum},
			{Kind: "app token", Shapes: "ghu_{b62:36-251} ghs_{b62:36-251}", Check: base62Checksum},
			{Kind: "refresh token", Shapes: "ghr_{b62:36-251}", Check: base62Checksum},
			{Kind: "installation token", Shapes: "ghs_{dig:1-12}_eyJ{dot:60+}"},
			{Kind: "fine-grained token", Shapes: "github_pat_{b62:22}_{b62:50-99}"},
			{Kind: "client secret or older token", Shapes: "{hex:40}", Evidence: Likely, Named: "github"},
		}},
	{Name: "GitLab", Revoke: "revoke it under Access tokens in the settings of its user, project or group",
		Formats: []Format{
			{Kind: "routable token",
				Shapes: "glpat-{url:27-300}.{low:2}.{low:9} glpat-{url:27-300}.{low:9} " +
					"glrt-{url:27-300}.{low:2}.{low:9} " +
					"glrt-{url:27-300}.{low:9} glrtr-{url:27-300}.{low:2}.{low:9} glrtr-{url:27-300}.{low:9}",
				Check: gitlabChecksum},
			{Kind: "access token", Shapes: "glpat-{url:20-300}"},
			{Kind: "deploy token", Shapes: "gldt-{url:20-64}"},
			{Kind: "runner token", Shapes: "glrt-{url:20-300} GR1348941{url:20}"},
			{Kind: "workspace token", Shapes: "glwt-{url:20-300}"},
			{Kind: "feed token", Shapes: "glft-{url:20-99}"},
			{Kind: "SCIM token", Shapes: "glsoat-{url:20-64}"},
			{Kind: "feature flag token", Shapes: "glffct-{url:20-64}"},
			{Kind: "trigger token", Shapes: "glptt-{url:20-64}"},
			{Kind: "agent token", Shapes: "glagent-{url:50-64}"},
			{Kind: "OAuth secret", Shapes: "gloas-{url:64}"},
			{Kind: "incoming mail token", Shapes: "glimt-{url:25-64}"},
			{Kind: "job token", Shapes: "glcbt-{url:22-99}", Evidence: Limited},
		}},
	{Name: "Atlassian", Revoke: "revoke it under Security, API tokens at id.atlassian.com", Formats: []Format{
		{
			Kind: "API token", Shapes: "ATATT3{url:150-300}{pad:0-2}{upp:0-8} ATCTT3{url:150-300}{pad:0-2}{upp:0-8}",
			Check: atlassianChecksum,
		},
	}},
	{Name: "Bitbucket", Revoke: "revoke it under the access tokens or app passwords of its owner", Formats: []Format{
		{Kind: "Data Center token", Shapes: "BBDC-{b64:40-64}{pad:0-2}", Check: holdsNumberAndColon},
		{Kind: "app password", Shapes: "ATBB{b62:32}"},
	}},
	{Name: "Azure DevOps", Revoke: "revoke it under User settings, Personal access tokens", Formats: []Format{
		{Kind: "personal access token", Shapes: "{b62:52}JQQJ{b62:20}AZDO{b62:4}"},
	}},
	{Name: "CircleCI",
		Revoke: "delete it under User Settings, Personal API Tokens, or in the project's API permissions",
		Formats: []Format{
			{Kind: "API token", Shapes: "CCIPAT_{b62:22}_{low:40} CCIPRJ_{b62:22}_{low:40}"},
		}},
	{Name: "Buildkite", Formats: []Format{
		{Kind: "API token", Shapes: "bkua_{low:40-64}"},
		{Kind: "agent token", Shapes: "bkct_{dot:40-200}"},
		{Kind: "job token", Shapes: "bkaj_{dot:60-1000}"},
	}},
	{Name: "Harness", Formats: []Format{
		{Kind: "access token", Shapes: "pat.{url:22}.{hex:24}.{b62:20} sat.{url:22}.{hex:24}.{b62:20}"},
	}},
	{Name: "Octopus Deploy", Formats: []Format{
		{Kind: "API key", Shapes: "API-{upp:26-34}", Evidence: Likely},
	}},
	{Name: "npm", Revoke: "run `npm token revoke`", Formats: []Format{
		{Kind: "access token", Shapes: "npm_{b62:36}", Check: base62Checksum},
	}},
	{Name: "PyPI", Revoke: "remove it under API tokens at pypi.org/manage/account", Formats: []Format{
		{Kind: "API token", Shapes: "pypi-AgE{url:60+}", Check: namesPackageIndex},
	}},
	{Name: "RubyGems", Revoke: "delete it at rubygems.org/profile/api_keys", Formats: []Format{
		{Kind: "API key", Shapes: "rubygems_{hex:48}"},
	}},
	{Name: "crates.io", Revoke: "revoke it at crates.io/settings/tokens", Formats: []Format{
		{Kind: "API token", Shapes: "cio{b62:32}", Evidence: Likely, Named: "cargo crates registry token"},
	}},
	{Name: "NuGet", Revoke: "delete it at nuget.org/account/apikeys", Formats: []Format{
		{Kind: "API key", Shapes: "oy2{low:43}", Evidence: Likely},
	}},
	{Name: "Clojars", Formats: []Format{
		{Kind: "deploy token", Shapes: "CLOJARS_{low:60}"},
	}},
	{Name: "Docker Hub", Revoke: "delete it under Account settings, Personal access tokens", Formats: []Format{
		{Kind: "personal access token", Shapes: "dckr_pat_{url:27-40}"},
		{Kind: "organisation token", Shapes: "dckr_oat_{url:27-40}"},
	}},
	{Name: "Docker Swarm", Revoke: "run `docker swarm join-token --rotate` or `docker swarm unlock-key --rotate`",
		Formats: []Format{
			{Kind: "join token", Shapes: "SWMTKN-1-{low:40-60}-{low:25}", Evidence: Likely},
			{Kind: "unlock key", Shapes: "SWMKEY-1-{b64:43}", Evidence: Likely},
		}},
	{Name: "JFrog", Revoke: "revoke it under User Management, Access Tokens", Formats: []Format{
		{Kind: "API key", Shapes: "AKCp{b62:65-72}"},
		{Kind: "reference token", Shapes: "cmVmd{b62:59}"},
	}},
	{Name: "SonarQube", Revoke: "revoke it under My Account, Security", Formats: []Format{
		{Kind: "token", Shapes: "squ_{hex:40} sqp_{hex:40} sqa_{hex:40}"},
	}},
	{Name: "Sourcegraph", Formats: []Format{
		{Kind: "access token", Shapes: "sgp_{hex:16}_{hex:40} sgp_local_{hex:40} sgp_{hex:40}"},
	}},
	{Name: "Snyk", Formats: []Format{
		{Kind: "API token", Shapes: "{uid:36}", Evidence: Likely, Named: "snyk"},
	}},
	{Name: "Postman", Formats: []Format{
		{Kind: "API key", Shapes: "PMAK-{hex:24}-{hex:34}"},
		{Kind: "collection access key", Shapes: "PMAT-{upp:26}"},
	}},
	{Name: "Figma", Formats: []Format{
		{Kind: "access token", Shapes: "figd_{url:40-60}"},
	}},
	{Name: "Linear", Formats: []Format{
		{Kind: "API key", Shapes: "lin_api_{b62:40}"},
		{Kind: "OAuth token", Shapes: "lin_oauth_{b62:40-64}"},
	}},
	{Name: "ReadMe", Formats: []Format{
		{Kind: "API key", Shapes: "rdme_{low:70}"},
	}},
	{Name: "LaunchDarkly", Formats: []Format{
		{
			Kind: "access token or SDK key", Shapes: "api-{uid:36} sdk-{uid:36}", Evidence: Likely,
			Named: "launchdarkly ld_ sdk",
		},
	}},
	{Name: "Prefect", Formats: []Format{
		{Kind: "API key", Shapes: "pnu_{b62:36} pnb_{b62:36}"},
	}},
	{Name: "Deno Deploy", Formats: []Format{
		{Kind: "access token", Shapes: "ddp_{b62:36} ddo_{b62:36}"},
	}},
	{Name: "age", Revoke: "make a new identity with `age-keygen` and encrypt the files again", Formats: []Format{
		{Kind: "identity", Shapes: "AGE-SECRET-KEY-1{upp:58}", Check: bech32Checksum},
	}},
	{Name: "NATS", Revoke: "make a new key pair and revoke the old public key", Formats: []Format{
		{
			Kind: "seed", Shapes: "SUA{upp:55} SAA{upp:55} SOA{upp:55} SCA{upp:55} SNA{upp:55} SXA{upp:55}",
			Evidence: Likely, Check: natsChecksum,
		},
	}},
	{Name: "Laravel", Revoke: "run `php artisan key:generate`", Formats: []Format{
		{Kind: "application key", Shapes: "base64:{b64:43}=", Evidence: Likely, Named: "key"},
	}},
}
