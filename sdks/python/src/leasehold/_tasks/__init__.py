"""Tasks, their options, and the checked conversion of their types to and from JSON."""
