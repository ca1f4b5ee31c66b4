"""Trains the reader's tagger from the messages in `messages/`. Not part of the package."""
