"""Answering with a model, and keeping what it learned for as long as that stays true."""
