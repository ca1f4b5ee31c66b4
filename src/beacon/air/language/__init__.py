"""Reading a message in English, Tamil or Tanglish, by rules. Nothing here uses the network."""
