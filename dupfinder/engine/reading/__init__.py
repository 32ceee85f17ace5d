"""From listed files to their contents and sketches, reading only what is not known yet."""
