"""Proving that two files of one format are the same, by taking stock of all that each holds.

Everything counts unless it is on a short list of what is known not to matter. Lists of what to look
for serve only to name a difference, so one that is on none of them is still a difference.
"""
