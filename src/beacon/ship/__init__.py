"""`beacon ship`: from open issues to verified, merged pull requests. `machine.py` is the place to start reading."""
