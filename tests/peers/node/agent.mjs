// One MCP connection through the official TypeScript client, driven by lines of JSON.
// It prints its tools, then answers each {name, arguments} on stdin with the tool's result.
import { createInterface } from 'node:readline'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'

const { url, headers, negotiate } = JSON.parse(process.env.AGENT)
const client = new Client({ name: 'pendra-test', version: '1' }, negotiate ? { versionNegotiation: { mode: 'auto' } } : {})
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }))

const { tools } = await client.listTools()
console.log(JSON.stringify({ protocol: client.getNegotiatedProtocolVersion(), tools: tools.map((tool) => tool.name) }))
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await client.callTool(JSON.parse(line))))
}
await client.close()
