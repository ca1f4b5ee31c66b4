"""Finding the passages that answer a question. It keeps positions, hashes and vectors, and no text."""
