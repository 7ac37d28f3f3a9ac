//! Sagwan's MCP and HTTP servers.
