- insert:
    - id: vetdiff-skill
      name: dsh-vetdiff
    - id: vetdiff-mcp
      name: '@deepseek-ai/dsh-mcp-client'
      config:
        serverName: vetdiff
        transport: stdio
        command: vetdiff
        args: [mcp]
        # Otherwise an agent without the binary would go on without reviews, and nobody would know.
        failOnStartupError: true
        toolCallTimeoutMs: 300000
