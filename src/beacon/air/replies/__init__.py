"""Putting facts into words: by template, or by a model whose words are checked."""
