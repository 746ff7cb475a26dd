"""Turns a suite and the options that narrow it into tasks."""
