"""Everything stored, in one file that either database can restore."""
