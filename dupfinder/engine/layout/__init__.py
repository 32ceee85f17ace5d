"""What paths tell: the folders, the kinds of places, the marks in names, and the units."""
