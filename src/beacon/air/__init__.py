"""Weather and air quality as a chat that knows when not to joke. Its interface is the command and the REST contract."""

__all__: list[str] = []
