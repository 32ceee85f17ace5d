"""Comparing whole folders and archives, by the bytes of their files."""
