"""Who may use a node over the network, and under which names and certificate it is reached."""
