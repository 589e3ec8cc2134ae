package provider

// models holds AI services.
var models = []Provider{
	{Name: "OpenAI", Revoke: "revoke it at platform.openai.com/api-keys", Formats: []Format{
		{Kind: "project key", Shapes: "sk-proj-{url:40-200}", Check: hasOpenAIMarker},
		{Kind: "service account key", Shapes: "sk-svcacct-{url:40-200}", Check: hasOpenAIMarker},
		{Kind: "admin key", Shapes: "sk-admin-{url:40-200}", Check: hasOpenAIMarker},
		{Kind: "API key", Shapes: "sk-{b62:20}T3BlbkFJ{b62:20}"},
	}},
	{Name: "Anthropic", Revoke: "delete it under API keys in the Claude Console", Formats: []Format{
		{Kind: "API key", Shapes: "sk-ant-api{dig:2}-{url:80-120}"},
		{Kind: "personal key", Shapes: "sk-ant-usr-{url:80-120}"},
		{Kind: "admin key", Shapes: "sk-ant-admin{dig:2}-{url:80-120}"},
		{Kind: "OAuth token", Shapes: "sk-ant-oat{dig:2}-{url:80-120} sk-ant-ort{dig:2}-{url:80-120}"},
	}},
	{Name: "DeepSeek", Revoke: "revoke it in the console of DeepSeek, Alibaba DashScope or whichever service issued it",
		Formats: []Format{
			{Kind: "API key", Shapes: "sk-{hex:32}", Evidence: Likely},
		}},
	{Name: "Moonshot", Revoke: "revoke it in the console of Moonshot or whichever service issued it", Formats: []Format{
		{Kind: "API key", Shapes: "sk-{b62:48}", Evidence: Likely},
	}},
	{Name: "Zhipu", Formats: []Format{
		{Kind: "API key", Shapes: "{hex:32}.{b62:16}", Evidence: Likely, Named: "key token secret"},
	}},
	{Name: "MiniMax", Formats: []Format{
		{Kind: "API key", Shapes: "sk-api-{url:100-140}"},
	}},
	{Name: "OpenRouter", Formats: []Format{
		{Kind: "API key", Shapes: "sk-or-v1-{hex:64}"},
	}},
	{Name: "Hugging Face", Revoke: "invalidate it at huggingface.co/settings/tokens", Formats: []Format{
		{Kind: "access token", Shapes: "hf_{b62:34}"},
		{Kind: "organisation token", Shapes: "api_org_{b62:34}"},
	}},
	{Name: "Groq", Formats: []Format{
		{Kind: "API key", Shapes: "gsk_{b62:52}"},
	}},
	{Name: "xAI", Formats: []Format{
		{Kind: "API key", Shapes: "xai-{b62:70-90}"},
	}},
	{Name: "Perplexity", Formats: []Format{
		{Kind: "API key", Shapes: "pplx-{b62:48}"},
	}},
	{Name: "Replicate", Formats: []Format{
		{Kind: "API token", Shapes: "r8_{b62:37}"},
	}},
	{Name: "NVIDIA", Formats: []Format{
		{Kind: "API key", Shapes: "nvapi-{url:60-70}"},
	}},
	{Name: "LangSmith", Formats: []Format{
		{Kind: "API key", Shapes: "lsv2_pt_{hex:32}_{hex:10} lsv2_sk_{hex:32}_{hex:10}"},
	}},
	{Name: "Langfuse", Formats: []Format{
		{Kind: "secret key", Shapes: "sk-lf-{uid:36}"},
		{Kind: "public key", Shapes: "pk-lf-{uid:36}", Evidence: Public},
	}},
	{Name: "Cerebras", Formats: []Format{
		{Kind: "API key", Shapes: "csk-{low:48}"},
	}},
	{Name: "Together AI", Formats: []Format{
		{Kind: "API key", Shapes: "tgp_v1_{url:43}"},
	}},
	{Name: "Fireworks AI", Formats: []Format{
		{Kind: "API key", Shapes: "fw_{b62:22-24}", Evidence: Likely},
	}},
	{Name: "Mistral", Formats: []Format{
		{Kind: "API key", Shapes: "{b62:32}", Evidence: Likely, Named: "mistral"},
	}},
	{Name: "Cohere", Formats: []Format{
		{Kind: "API key", Shapes: "{b62:40}", Evidence: Likely, Named: "cohere"},
	}},
	{Name: "ElevenLabs", Formats: []Format{
		{Kind: "API key", Shapes: "sk_{hex:48}", Evidence: Likely},
	}},
	{Name: "Voyage AI", Formats: []Format{
		{Kind: "API key", Shapes: "pa-{url:43}", Evidence: Likely, Named: "voyage"},
	}},
	{Name: "Jina AI", Formats: []Format{
		{Kind: "API key", Shapes: "jina_{url:60}"},
	}},
	{Name: "Tavily", Formats: []Format{
		{Kind: "API key", Shapes: "tvly-dev-{b62:32} tvly-prod-{b62:32} tvly-{b62:32}"},
	}},
	{Name: "Firecrawl", Formats: []Format{
		{Kind: "API key", Shapes: "fc-{hex:32}", Evidence: Likely, Named: "key token"},
	}},
	{Name: "Weights and Biases", Formats: []Format{
		{Kind: "API key", Shapes: "wandb_v1_{url:70-90}"},
		{Kind: "older API key", Shapes: "{hex:40}", Evidence: Likely, Named: "wandb"},
	}},
	{Name: "RunPod", Formats: []Format{
		{Kind: "API key", Shapes: "rpa_{b62:46}"},
	}},
	{Name: "Apify", Formats: []Format{
		{Kind: "API token", Shapes: "apify_api_{b62:36}"},
	}},
}
