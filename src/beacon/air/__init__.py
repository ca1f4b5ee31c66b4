"""Weather and air quality as a chat that knows when not to joke."""
