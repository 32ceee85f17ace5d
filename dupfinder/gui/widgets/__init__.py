"""The look, the words and the small parts that the whole window uses."""
