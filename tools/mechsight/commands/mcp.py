"""`mechsight mcp`."""

from mechsight.commands.dispatch import KeysOption
from mechsight_core.extras import require_extra


def mcp(keys: KeysOption = None) -> None:
    """Serve both tools to an agent, over MCP on stdio.

    Example: mechsight mcp --keys /full/path/to/keys.json

    An MCP client starts this command itself: see docs/deploy.md for its configuration.
    """
    require_extra("mcp", "The MCP server")
    from mechsight.mcp_server import build_server
    from mechsight.operator_keys import read_keychain

    build_server(read_keychain(keys)).run()
