package provider

// services holds messaging, payments and other services.
var services = []Provider{
	{Name: "Slack", Revoke: "revoke or regenerate it in the app's settings at api.slack.com/apps", Formats: []Format{
		{Kind: "bot token", Shapes: "xoxb-{dig:8-14}-{dig:8-14}-{b62:20-40} xoxb-{dig:8-14}-{b62:20-40}"},
		{Kind: "user token", Shapes: "xoxp-{dig:8-14}-{dig:8-14}-{dig:8-14}-{b62:10-64} " +
			"xoxs-{dig:8-14}-{dig:8-14}-{dig:8-14}-{b62:10-64} " +
			"xoxc-{dig:8-14}-{dig:8-14}-{dig:8-14}-{b62:10-64}"},
		{Kind: "app token", Shapes: "xapp-{dig:1}-{upp:9-13}-{dig:10-14}-{b62:32-99}"},
		{
			Kind:   "rotating token",
			Shapes: "xoxe.xoxp-{dig:1}-{b62:140-200} xoxe.xoxb-{dig:1}-{b62:140-200} xoxe-{dig:1}-{b62:140-200}",
		},
		{Kind: "webhook", Shapes: "hooks.slack.com/services/{upp:8-13}/{upp:8-13}/|{b62:20-32}"},
		{Kind: "workflow webhook", Shapes: "hooks.slack.com/triggers/{upp:8-13}/{dig:10-20}/|{hex:32}"},
		{Kind: "older workflow webhook",
			Shapes: "hooks.slack.com/workflows/{upp:8-13}/{upp:8-13}/{dig:10-20}/|{b62:20-32}"},
		{Kind: "session cookie", Shapes: "xoxd-{enc:60-400}"},
	}},
	{Name: "Discord",
		Revoke: "delete the webhook in the channel's integrations, or reset the bot's token in the developer portal",
		Formats: []Format{
			{
				Kind: "webhook",
				Shapes: "discord.com/api/webhooks/{dig:17-20}/|{url:60-80} " +
					"discordapp.com/api/webhooks/{dig:17-20}/|{url:60-80}",
			},
			{Kind: "bot token", Shapes: "{b62:24-28}.{url:6}.{url:27-40}", Evidence: Likely, Named: "token discord"},
		}},
	{Name: "Microsoft Teams", Revoke: "remove the webhook from the channel's connectors", Formats: []Format{
		{Kind: "webhook", Shapes: "/IncomingWebhook/|{hex:32}/{uid:36}"},
	}},
	{Name: "Telegram", Revoke: "send /revoke to BotFather", Formats: []Format{
		{Kind: "bot token", Shapes: "{dig:8-10}:AA{url:33} /bot|{dig:8-10}:A{url:34}"},
		{Kind: "bot token", Shapes: "{dig:8-10}:A{url:34}", Evidence: Likely, Named: "token telegram bot key"},
	}},
	{Name: "DingTalk", Revoke: "reset the robot's webhook in the group's settings", Formats: []Format{
		{Kind: "robot webhook", Shapes: "oapi.dingtalk.com/robot/send?access_token=|{hex:64}"},
		{Kind: "signing secret", Shapes: "SEC{hex:64}"},
	}},
	{Name: "Feishu",
		Revoke: "reset it in the bot's settings, or under Credentials in the Feishu or Lark developer console",
		Formats: []Format{
			{Kind: "robot webhook", Shapes: "/open-apis/bot/v2/hook/|{uid:36}"},
			{Kind: "app credential", Shapes: "cli_{low:16}", Evidence: Identifier, Partner: "{b62:32}"},
			{Kind: "app secret", Shapes: "{b62:32}", Evidence: Likely, Named: "feishu lark"},
		}},
	{Name: "WeCom", Revoke: "remove the robot from its group and add a new one", Formats: []Format{
		{Kind: "robot webhook", Shapes: "qyapi.weixin.qq.com/cgi-bin/webhook/send?key=|{uid:36}"},
	}},
	{Name: "WeChat", Revoke: "reset the AppSecret in the developer settings", Formats: []Format{
		{Kind: "app secret", Shapes: "{hex:32}", Evidence: Likely, Named: "wechat weixin wx"},
	}},
	{Name: "Stripe", Revoke: "roll it under Developers, API keys in the Dashboard", Formats: []Format{
		{Kind: "secret key", Shapes: "sk_live_{b62:20-247}"},
		{Kind: "restricted key", Shapes: "rk_live_{b62:20-247}"},
		{Kind: "sandbox key", Shapes: "sk_test_{b62:20-247} rk_test_{b62:20-247}", Evidence: Limited},
		{Kind: "webhook secret", Shapes: "whsec_{b64:32-99}{pad:0-2}", Evidence: Likely},
		{Kind: "publishable key", Shapes: "pk_live_{b62:20-247} pk_test_{b62:20-247}", Evidence: Public},
	}},
	{Name: "Square", Formats: []Format{
		{Kind: "access token", Shapes: "sq0atp-{url:22}"},
		{Kind: "access token", Shapes: "EAAA{url:60}", Evidence: Likely},
		{Kind: "application secret", Shapes: "sq0csp-{url:43}"},
	}},
	{Name: "Braintree", Formats: []Format{
		{Kind: "access token", Shapes: "access_token$production${low:16}${hex:32}"},
	}},
	{Name: "Flutterwave", Formats: []Format{
		{Kind: "secret key", Shapes: "FLWSECK-{hex:32}-X"},
	}},
	{Name: "Paddle", Formats: []Format{
		{Kind: "API key", Shapes: "pdl_live_apikey_{low:26}_{b62:22}_{b62:3}"},
	}},
	{Name: "Mercado Pago", Formats: []Format{
		{Kind: "access token", Shapes: "APP_USR-{dig:12-18}-{dig:6}-{hex:32}-{dig:6-12}"},
	}},
	{Name: "Plaid", Formats: []Format{
		{Kind: "access token", Shapes: "access-production-{uid:36}"},
	}},
	{Name: "Shopify", Revoke: "uninstall the app or rotate its credentials in the store's admin", Formats: []Format{
		{Kind: "access token", Shapes: "shpat_{HEX:32} shpca_{HEX:32} shppa_{HEX:32}"},
		{Kind: "shared secret", Shapes: "shpss_{HEX:32}"},
	}},
	{Name: "WooCommerce", Formats: []Format{
		{Kind: "consumer secret", Shapes: "cs_{hex:40}", Evidence: Likely},
	}},
	{Name: "Shippo", Formats: []Format{
		{Kind: "API token", Shapes: "shippo_live_{hex:40}"},
	}},
	{Name: "EasyPost", Formats: []Format{
		{Kind: "API key", Shapes: "EZAK{b62:54}"},
	}},
	{Name: "Duffel", Formats: []Format{
		{Kind: "access token", Shapes: "duffel_live_{url:43}"},
	}},
	{Name: "SendGrid", Formats: []Format{
		{Kind: "API key", Shapes: "SG.{url:22}.{url:43}"},
	}},
	{Name: "Twilio", Revoke: "delete the API key, or rotate the auth token, in the Console", Formats: []Format{
		{Kind: "auth token or key secret", Shapes: "{b62:32}", Evidence: Likely, Named: "twilio"},
	}},
	{Name: "Mailchimp", Formats: []Format{
		{Kind: "API key", Shapes: "{hex:32}-us{dig:1-2}"},
	}},
	{Name: "Mailgun", Formats: []Format{
		{Kind: "API key", Shapes: "key-{hex:32}", Evidence: Likely},
		{Kind: "API key", Shapes: "{hex:32}-{hex:8}-{hex:8}", Evidence: Likely, Named: "key mailgun password"},
	}},
	{Name: "Brevo", Formats: []Format{
		{Kind: "API key", Shapes: "xkeysib-{hex:64}-{b62:16}"},
		{Kind: "SMTP key", Shapes: "xsmtpsib-{hex:64}-{b62:16}"},
	}},
	{Name: "Resend", Formats: []Format{
		{Kind: "API key", Shapes: "re_{b62:8}_{b62:24}", Evidence: Likely, Named: "key token resend"},
	}},
	{Name: "Postmark", Formats: []Format{
		{Kind: "server token", Shapes: "{uid:36}", Evidence: Likely, Named: "postmark"},
	}},
	{Name: "MailerSend", Formats: []Format{
		{Kind: "API token", Shapes: "mlsn.{hex:64}"},
	}},
	{Name: "Salesforce", Revoke: "end the session under Setup, Session Management", Formats: []Format{
		{Kind: "access token", Shapes: "00D{b62:12-15}!{dot:80-260}"},
	}},
	{Name: "HubSpot", Formats: []Format{
		{Kind: "private app token", Shapes: "pat-na{dig:1}-{uid:36} pat-eu{dig:1}-{uid:36} pat-ap{dig:1}-{uid:36}"},
	}},
	{Name: "Notion", Revoke: "refresh the secret in the integration's settings", Formats: []Format{
		{Kind: "integration token", Shapes: "ntn_{dig:11}{b62:35}"},
		{Kind: "older integration token", Shapes: "secret_{b62:43}", Evidence: Likely, Named: "notion token key"},
	}},
	{Name: "Airtable", Formats: []Format{
		{Kind: "access token", Shapes: "pat{b62:14}.{hex:64}", Evidence: Likely, Named: "airtable token key"},
	}},
	{Name: "Contentful", Formats: []Format{
		{Kind: "access token", Shapes: "CFPAT-{url:43-64}"},
	}},
	{Name: "Typeform", Formats: []Format{
		{Kind: "access token", Shapes: "tfp_{url:40-64}"},
	}},
	{Name: "Dropbox", Formats: []Format{
		{Kind: "access token", Shapes: "sl.{dot:130+}", Evidence: Limited},
	}},
	{Name: "Facebook", Formats: []Format{
		{Kind: "access token", Shapes: "EAA{b62:90+}", Evidence: Likely, Named: "token facebook"},
	}},
	{Name: "X", Revoke: "regenerate it under Keys and tokens in the developer portal", Formats: []Format{
		{Kind: "API secret", Shapes: "{b62:45-50}", Evidence: Likely, Named: "twitter"},
	}},
	{Name: "Mapbox", Formats: []Format{
		{Kind: "secret token", Shapes: "sk.eyJ{url:40-300}.{url:22}"},
		{Kind: "public token", Shapes: "pk.eyJ{url:40-300}.{url:22}", Evidence: Public},
	}},
	{Name: "Adafruit IO", Formats: []Format{
		{Kind: "key", Shapes: "aio_{b62:28}"},
	}},
	{Name: "Adobe", Formats: []Format{
		{Kind: "client secret", Shapes: "p8e-{url:32}"},
	}},
	{Name: "Frame.io", Formats: []Format{
		{Kind: "developer token", Shapes: "fio-u-{url:64}"},
	}},
	{Name: "Zapier", Revoke: "make a new hook in the Zap's trigger", Formats: []Format{
		{Kind: "webhook", Shapes: "hooks.zapier.com/hooks/catch/{dig:4-10}/|{low:6-10}", Evidence: Likely},
	}},
}
