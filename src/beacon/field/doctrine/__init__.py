"""The library of manuals: documents in, cited passages out."""
