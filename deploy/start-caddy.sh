# Gives the Caddyfile its two sites, from the addresses that Pendra puts in its links.
panel=${PENDRA_PANEL_URL:?the tls profile needs it, such as https://pendra.example.org}
mcp=${PENDRA_MCP_URL:?the tls profile needs it, such as https://mcp.example.org/mcp}
mcp=${mcp%/}
export PANEL_SITE="${panel%/}" MCP_SITE="${mcp%/mcp}"
if [ "$PANEL_SITE" = "$MCP_SITE" ]; then
  echo "PENDRA_PANEL_URL and PENDRA_MCP_URL need different host names." >&2
  exit 1
fi
exec caddy run --config /etc/caddy/Caddyfile
