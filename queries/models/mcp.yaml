# The Model Context Protocol: the official SDK and FastMCP.
packages: mcp, fastmcp

aliases:
  mcp: fastmcp
  mcp.FastMCP: mcp.**.{FastMCP, MCPServer}

sources:
  - call: mcp.**.{ClientSession, ClientSessionGroup, Client}.{call_tool, call_tool_mcp, read_resource, get_prompt,
      list_tools}
    origin: tool-result
    what: &result the result of an MCP call
  - annotation: mcp.**.{CallToolResult, ReadResourceResult, EmbeddedResource, BlobResourceContents}
    origin: tool-result
    what: *result
  - registered-by: mcp.FastMCP.{tool, resource, prompt, add_tool}, mcp.**.Server.{call_tool, read_resource, get_prompt},
      mcp.tools.**.{tool, from_function}
    skip: Context, Depends
    origin: llm-output
    what: &argument an argument that a model gives to an MCP tool
  - registered-by: mcp.**.Server
    handler: arg(on_call_tool)
    parameters: arg(1)
    origin: llm-output
    what: *argument
  - call: mcp.**.{Context.sample, ServerSession.create_message}
    origin: llm-output
    what: a model's reply
