package provider

// infrastructure holds clouds, databases and monitoring.
var infrastructure = []Provider{
	{Name: "AWS", Revoke: "deactivate and delete the key in IAM, and look in CloudTrail for its use", Formats: []Format{
		{Kind: "access key", Shapes: "AKIA{upp:16}", Evidence: Identifier, Partner: "{b64:40}"},
		{Kind: "temporary access key", Shapes: "ASIA{upp:16}", Evidence: Identifier, Partner: "{b64:40}"},
		{
			Kind: "secret access key", Shapes: "{b64:40}", Evidence: Likely,
			Named: "aws secretaccesskey secret_access_key",
		},
		{
			Kind: "session token", Shapes: "IQoJb3JpZ2lu{b64:200+}{pad:0-2} FwoGZXIvYXdz{b64:100+}{pad:0-2}",
			Evidence: Limited,
		},
		{Kind: "Bedrock key", Shapes: "ABSK{b64:109-269}{pad:0-2}"},
		{Kind: "short-lived Bedrock key", Shapes: "bedrock-api-key-{b64:100+}{pad:0-2}", Evidence: Limited},
		{Kind: "AppSync key", Shapes: "da2-{low:26}", Evidence: Limited},
		{Kind: "Marketplace token", Shapes: "amzn.mws.{uid:36}"},
	}},
	{Name: "Google", Revoke: "delete or restrict it under APIs & Services, Credentials in the Cloud console",
		Formats: []Format{
			{Kind: "API key", Shapes: "AIza{url:35}", Evidence: Limited},
			{Kind: "Gemini key", Shapes: "AQ.{url:50}", Evidence: Likely},
			{Kind: "OAuth client secret", Shapes: "GOCSPX-{url:28}"},
			{Kind: "OAuth access token", Shapes: "ya29.{dot:30+}", Evidence: Limited},
			{Kind: "OAuth refresh token", Shapes: "1//0{url:40-200}", Evidence: Likely},
			{Kind: "Cloud Messaging server key", Shapes: "{url:11}:APA91b{url:134}", Evidence: Limited},
			{
				Kind:   "Chat webhook",
				Shapes: "chat.googleapis.com/v1/spaces/{url:8-16}/messages?key=|{url:39}&token={url:40-50}",
			},
		}},
	{Name: "Azure",
		Revoke: "regenerate the key in the resource's Keys page, or delete the secret under Certificates & secrets",
		Formats: []Format{
			{Kind: "storage key", Shapes: "AccountKey=|{b64:86}=="},
			{Kind: "storage key", Shapes: "{b64:86}==", Evidence: Likely, Named: "azure storage account cosmos"},
			{Kind: "shared access key", Shapes: "SharedAccessKey=|{b64:43}="},
			{Kind: "Entra client secret", Shapes: "{dot:3}7Q~{dot:31-34} {dot:3}8Q~{dot:31-34}"},
			{Kind: "service key", Shapes: "{b64:52}JQQJ{b64:28-32}{pad:0-2}"},
			{Kind: "Functions key", Shapes: "{url:44}AzFu{url:6}{pad:0-2}"},
			{Kind: "container registry password", Shapes: "{b64:42}+ACR{b64:6}"},
			{Kind: "Redis key", Shapes: "{b62:33}AzCa{b62:6}="},
		}},
	{Name: "Alibaba Cloud", Revoke: "disable and delete the AccessKey in the RAM console", Formats: []Format{
		{Kind: "access key", Shapes: "LTAI{b62:12-21}", Evidence: Identifier, Partner: "{b62:30}"},
		{Kind: "temporary access key", Shapes: "STS.{b62:16-64}", Evidence: Identifier, Partner: "{b62:40-48}"},
		{Kind: "session token", Shapes: "CAIS{b64:200+}{pad:0-2}", Evidence: Limited},
		{
			Kind: "access key secret", Shapes: "{b62:30}", Evidence: Likely,
			Named: "aliyun alibaba alicloud accesskeysecret access_key_secret",
		},
	}},
	{Name: "Tencent Cloud", Revoke: "disable and delete the key under API Keys in the CAM console", Formats: []Format{
		{Kind: "access key", Shapes: "AKID{b62:32}", Evidence: Identifier, Partner: "{b62:32}"},
		{Kind: "secret key", Shapes: "{b62:32}", Evidence: Likely, Named: "tencent qcloud"},
	}},
	{Name: "Volcengine", Revoke: "disable and delete the access key in the IAM console", Formats: []Format{
		{Kind: "access key", Shapes: "AKLT{b62:38-48}", Evidence: Identifier, Partner: "{b62:56-60}{pad:0-2}"},
	}},
	{Name: "Huawei Cloud", Revoke: "delete it under My Credentials, Access Keys", Formats: []Format{
		{Kind: "secret key", Shapes: "{b62:40}", Evidence: Likely, Named: "huawei hwcloud"},
	}},
	{Name: "IBM Cloud", Formats: []Format{
		{Kind: "API key", Shapes: "{url:44}", Evidence: Likely, Named: "ibm"},
	}},
	{Name: "Yandex Cloud", Formats: []Format{
		{Kind: "API key", Shapes: "AQVN{url:35-38}", Evidence: Likely},
		{Kind: "OAuth token", Shapes: "y0_{url:55-58}", Evidence: Likely},
	}},
	{Name: "DigitalOcean", Revoke: "delete it under API, Tokens in the control panel", Formats: []Format{
		{Kind: "personal access token", Shapes: "dop_v1_{hex:64}"},
		{Kind: "OAuth token", Shapes: "doo_v1_{hex:64} dor_v1_{hex:64}"},
	}},
	{Name: "Cloudflare", Revoke: "roll it under My Profile, API Tokens", Formats: []Format{
		{Kind: "API token", Shapes: "cfut_{b62:48} cfat_{b62:48} cfk_{b62:48}"},
		{Kind: "API token or global key", Shapes: "{url:40} {hex:37}", Evidence: Likely, Named: "cloudflare cf_"},
		{Kind: "origin CA key", Shapes: "v1.0-{hex:24}-{hex:146}"},
	}},
	{Name: "Hetzner", Formats: []Format{
		{Kind: "API token", Shapes: "{b62:64}", Evidence: Likely, Named: "hetzner hcloud"},
	}},
	{Name: "Linode", Formats: []Format{
		{Kind: "API token", Shapes: "{hex:64}", Evidence: Likely, Named: "linode"},
	}},
	{Name: "Heroku", Revoke: "run `heroku authorizations:revoke`", Formats: []Format{
		{Kind: "API key", Shapes: "HRKU-{url:36-64}"},
		{Kind: "older API key", Shapes: "{uid:36}", Evidence: Likely, Named: "heroku"},
	}},
	{Name: "Vercel", Revoke: "delete it under Account Settings, Tokens", Formats: []Format{
		{Kind: "token", Shapes: "vcp_{url:56} vci_{url:56} vca_{url:56} vcr_{url:56} vck_{url:56}"},
		{Kind: "Blob token", Shapes: "vercel_blob_rw_{b62:16}_{b62:30}"},
	}},
	{Name: "Netlify", Formats: []Format{
		{Kind: "access token", Shapes: "nfp_{b62:36} nfc_{b62:36} nfo_{b62:36}"},
	}},
	{Name: "Fly.io", Revoke: "run `fly tokens revoke`", Formats: []Format{
		{Kind: "access token", Shapes: "fo1_{url:43} fm2_{b64:100+}{pad:0-2}"},
	}},
	{Name: "Render", Formats: []Format{
		{Kind: "API key", Shapes: "rnd_{b62:28}", Evidence: Likely},
	}},
	{Name: "OpenShift", Revoke: "run `oc delete useroauthaccesstokens` with its name", Formats: []Format{
		{Kind: "access token", Shapes: "sha256~{url:43}", Evidence: Likely},
	}},
	{Name: "Vault", Revoke: "run `vault token revoke`", Formats: []Format{
		{Kind: "service token", Shapes: "hvs.{url:24-300}"},
		{Kind: "batch token", Shapes: "hvb.{url:100-400}"},
		{Kind: "older service token", Shapes: "s.{b62:24}", Evidence: Likely, Named: "vault token"},
	}},
	{Name: "HCP Terraform", Revoke: "delete it under Account settings, Tokens", Formats: []Format{
		{Kind: "API token", Shapes: "{b62:14}.atlasv1.{url:60-70}"},
	}},
	{Name: "Pulumi", Formats: []Format{
		{Kind: "access token", Shapes: "pul-{hex:40}"},
	}},
	{Name: "Doppler", Formats: []Format{
		{
			Kind:   "token",
			Shapes: "dp.pt.{b62:40-44} dp.ct.{b62:40-44} dp.sa.{b62:40-44} dp.scim.{b62:40-44} dp.audit.{b62:40-44}",
		},
		{Kind: "service token", Shapes: "dp.st.{url:2-35}.{b62:40-44} dp.st.{b62:40-44}"},
	}},
	{Name: "1Password", Revoke: "revoke the token, or regenerate the secret key in your profile", Formats: []Format{
		{Kind: "service account token", Shapes: "ops_eyJ{b64:200+}{pad:0-2}", Check: holdsJSON},
		{Kind: "secret key", Shapes: "A3-{upp:6}-{upp:6}-{upp:5}-{upp:5}-{upp:5}-{upp:5} " +
			"A3-{upp:6}-{upp:11}-{upp:5}-{upp:5}-{upp:5}"},
	}},
	{Name: "MongoDB Atlas", Revoke: "delete the secret of the service account, under Access Manager", Formats: []Format{
		{Kind: "service account secret", Shapes: "mdb_sa_sk_{url:40}"},
	}},
	{Name: "Elastic", Formats: []Format{
		{Kind: "Cloud API key", Shapes: "essu_{url:60-200}{pad:0-2}"},
	}},
	{Name: "Tailscale", Revoke: "revoke it under Settings, Keys in the admin console", Formats: []Format{
		{
			Kind: "key",
			Shapes: "tskey-api-{b62:8-24}-{b62:20-64} tskey-auth-{b62:8-24}-{b62:20-64} " +
				"tskey-client-{b62:8-24}-{b62:20-64}",
		},
	}},
	{Name: "Databricks", Revoke: "revoke it under Settings, Developer, Access tokens", Formats: []Format{
		{Kind: "access token", Shapes: "dapi{hex:32}-{dig:1} dapi{hex:32}"},
		{Kind: "OAuth secret", Shapes: "dose{hex:32}"},
	}},
	{Name: "Supabase", Formats: []Format{
		{Kind: "management token", Shapes: "sbp_{hex:40} sbp_oauth_{hex:40}"},
		{Kind: "secret key", Shapes: "sb_secret_{url:31-40}"},
		{Kind: "publishable key", Shapes: "sb_publishable_{url:20-40}", Evidence: Public},
	}},
	{Name: "PlanetScale", Formats: []Format{
		{Kind: "service token", Shapes: "pscale_tkn_{url:32-64}"},
		{Kind: "database password", Shapes: "pscale_pw_{url:32-64}"},
		{Kind: "OAuth token", Shapes: "pscale_oauth_{url:32-64}"},
	}},
	{Name: "Neon", Formats: []Format{
		{Kind: "API key", Shapes: "napi_{low:64}"},
		{Kind: "database password", Shapes: "npg_{b62:12}", Evidence: Likely},
	}},
	{Name: "Aiven", Formats: []Format{
		{Kind: "service password", Shapes: "AVNS_{url:19}"},
	}},
	{Name: "Pinecone", Formats: []Format{
		{Kind: "API key", Shapes: "pcsk_{b62:5-6}_{b62:63}"},
	}},
	{Name: "Grafana", Revoke: "delete it under Administration, Service accounts, or in the Cloud access policy",
		Formats: []Format{
			{Kind: "service account token", Shapes: "glsa_{b62:32}_{hex:8}", Check: grafanaChecksum},
			{Kind: "Cloud token", Shapes: "glc_{b64:40-400}{pad:0-2}", Check: holdsJSON},
			{Kind: "older API key", Shapes: "eyJrIjoi{b64:60-400}{pad:0-2}"},
		}},
	{Name: "Sentry", Revoke: "revoke it under Settings, Auth Tokens", Formats: []Format{
		{Kind: "user token", Shapes: "sntryu_{hex:64}"},
		{Kind: "application token", Shapes: "sntrya_{hex:64} sntryi_{hex:64}"},
		{Kind: "organisation token", Shapes: "sntrys_{b64:40-400}{pad:0-2}_{b64:43}", Check: holdsJSON},
	}},
	{Name: "Datadog", Formats: []Format{
		{Kind: "access token", Shapes: "ddpat_{url:30-120} ddsat_{url:30-120}"},
		{Kind: "application key", Shapes: "ddapp_{url:30-120}"},
		{Kind: "API or application key", Shapes: "{hex:32} {hex:40}", Evidence: Likely, Named: "datadog dd_api dd_app"},
	}},
	{Name: "New Relic", Formats: []Format{
		{Kind: "user key", Shapes: "NRAK-{upp:27}"},
		{Kind: "licence key", Shapes: "{HEX:36}NRAL"},
		{Kind: "insert or query key", Shapes: "NRII-{url:32} NRIQ-{url:32}"},
	}},
	{Name: "Dynatrace", Formats: []Format{
		{Kind: "API token", Shapes: "dt0c01.{upp:24}.{upp:64}"},
	}},
	{Name: "Honeycomb", Formats: []Format{
		{Kind: "ingest key", Shapes: "hcaik_{low:58} hcxik_{low:58}"},
	}},
	{Name: "PagerDuty", Formats: []Format{
		{Kind: "integration key", Shapes: "{low:32}", Evidence: Likely, Named: "pagerduty"},
	}},
	{Name: "PostHog", Formats: []Format{
		{Kind: "personal API key", Shapes: "phx_{b62:40-52}"},
		{Kind: "project key", Shapes: "phc_{b62:40-52}", Evidence: Public},
	}},
	{Name: "Okta", Formats: []Format{
		{Kind: "API token", Shapes: "00{url:40}", Evidence: Likely, Named: "okta"},
	}},
}
