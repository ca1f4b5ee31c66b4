"""The link to TAK. Only `service` and `positions` are imported before one is set up."""
