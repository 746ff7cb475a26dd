"""A module per platform, each behind the interface in base.py."""
