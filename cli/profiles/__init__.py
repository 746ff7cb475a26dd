"""Explains where one row's time goes."""
