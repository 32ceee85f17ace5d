"""What the user has chosen and done, kept between runs. Unlike the cache, it is never rebuilt."""
