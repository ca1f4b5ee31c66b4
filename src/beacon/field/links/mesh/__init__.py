"""The mesh: one sync protocol over UDP, Zenoh and files, so that every node ends with the same log."""
