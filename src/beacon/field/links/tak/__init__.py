"""The link to TAK. pytak is slow to import, so `service` loads what needs it only once the link runs."""
