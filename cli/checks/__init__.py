"""Holds a built program to the known answers."""
