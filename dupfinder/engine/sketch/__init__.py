"""From a text to its fingerprints."""
